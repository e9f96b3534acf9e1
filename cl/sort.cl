// A stable sort of indices by the KEYs that they point at.
//
// A pass of the radix sort takes DIGIT_BITS. Each item has `each` indices in a row, and between the
// two kernels the host scans the counts.
#include "imcl/common/key_bits.cl"

#define DIGITS (1 << DIGIT_BITS)
#define SIGN ((KEY)IS_SIGNED << (8 * sizeof(KEY) - 1))

IMCL_INLINE uint digit_of(KEY key, uint shift) {
    return ((key ^ SIGN) >> shift) % DIGITS;
}

IMCL_INLINE uint count_items(uint count, uint each) {
    return (count - 1) / each + 1;
}

kernel void find_key_bits(global const KEY *keys, global const uint *order, uint count,
                          global uint *bits) {
    if (get_global_id(0) < count)
        note_key_bits(bits, keys[order[get_global_id(0)]]);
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

// For few indices, one launch does it all: each goes after those that it must follow.
kernel void move_by_rank(global const KEY *keys, global const uint *order, uint count,
                         global uint *sorted) {
    const uint own = get_global_id(0);
    if (own >= count)
        return;
    const KEY key = keys[order[own]] ^ SIGN;
    uint rank = 0;
#pragma unroll 8
    for (uint i = 0; i < count; i++) {
        const KEY other = keys[order[i]] ^ SIGN;
        rank += (other < key) | ((other == key) & (i < own));
    }
    sorted[rank] = order[own];
}
