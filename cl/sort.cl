// One pass of a stable radix sort of indices, by four bits of the KEYs that they point at.
// Each item has `each` indices in a row. Between the two kernels the host scans the counts.
#include "imcl/common/image.cl"

#define DIGITS 16
#define SIGN ((KEY)IS_SIGNED << (8 * sizeof(KEY) - 1))

IMCL_INLINE uint digit_of(KEY key, uint shift) {
    return ((key ^ SIGN) >> shift) % DIGITS;
}

IMCL_INLINE uint count_items(uint count, uint each) {
    return (count - 1) / each + 1;
}

kernel void count_digits(global const KEY *keys, global const uint *order, uint count, uint each,
                         uint shift, global uint *counts) {
    const uint item = get_global_id(0), first = item * each;
    if (item >= count_items(count, each))
        return;
    uint own[DIGITS] = {0};
    for (uint i = 0; i < min(count - first, each); i++)
        own[digit_of(keys[order[first + i]], shift)]++;
    for (uint digit = 0; digit < DIGITS; digit++)
        counts[digit * count_items(count, each) + item] = own[digit];
}

kernel void move_by_digit(global const KEY *keys, global const uint *order, uint count, uint each,
                          uint shift, global const uint *starts, global uint *sorted) {
    const uint item = get_global_id(0), first = item * each;
    if (item >= count_items(count, each))
        return;
    uint next[DIGITS];
    for (uint digit = 0; digit < DIGITS; digit++)
        next[digit] = starts[digit * count_items(count, each) + item];
    for (uint i = 0; i < min(count - first, each); i++) {
        const uint index = order[first + i];
        sorted[next[digit_of(keys[index], shift)]++] = index;
    }
}
