// Adds to a label's row, whose fields src/ops/regions/fields.h describes. Field F has F_WORDS words
// from F_AT on, and none if it is not wanted.
//
// The words before COUNT_AT only rise. The others are long integers, with the low word first. Each
// addition carries what it alone overflowed, so the order does not matter and nothing is rounded.
#ifndef IMCL_REGIONS_ROW_CL
#define IMCL_REGIONS_ROW_CL

#include "imcl/common/bitmap.cl"
#include "imcl/regions/table.cl"
#include "imcl/regions/values.cl"

// Adds or takes away `amount` times 2^shift. Only the row's last field can be negative.
IMCL_INLINE void add_to_field(const table *in, size_t row, uint word, ulong amount, uint shift,
                              bool is_negative) {
    uint part = amount << shift % 32;
    amount >>= 32 - shift % 32;
#pragma unroll 1
    for (word += shift / 32; (part || amount) && word < ROW_WORDS; word++) {
        if (part) {
            const uint old = add_to_word(in, row + word, is_negative ? -part : part);
            amount += is_negative ? old < part : old + part < old;
        }
        part = amount;
        amount >>= 32;
    }
}

// The sum of the members' indices, counting only the index bits from `first` up to `end`.
IMCL_INLINE uint sum_of_indices(uint members, int first, int end) {
    const uint with_bit[] = {0xAAAAAAAA, 0xCCCCCCCC, 0xF0F0F0F0, 0xFF00FF00, 0xFFFF0000};
    uint sum = 0;
#pragma unroll
    for (int bit = 0; bit < 5; bit++)
        if (1 << bit >= first && 1 << bit < end)
            sum += popcount(members & with_bit[bit]) * ((1 << bit) / first);
    return sum;
}

IMCL_INLINE void add_shape(const table *in, size_t row, uint3 origin, uint members) {
    uint columns = members;
#pragma unroll
    for (int shift = BLOCK_X; shift < BLOCK; shift *= 2)
        columns |= columns >> shift;
    columns &= ~0u >> (32 - BLOCK_X);
    const uint starts[] = {origin.x, origin.y, origin.z}, count = popcount(members);
    const uint firsts[] = {lowest_bit(columns), lowest_bit(members) / BLOCK_X, 0};
    const uint lasts[] = {highest_bit(columns), highest_bit(members) / BLOCK_X, 0};
    const uint sums[] = {sum_of_indices(members, 1, BLOCK_X),
                         sum_of_indices(members, BLOCK_X, BLOCK), 0};
    add_to_field(in, row, COUNT_AT, count, 0, false);
#pragma unroll
    for (int axis = 0; axis < BOX_WORDS / 2; axis++) {
        raise_word(in, row + BOX_AT + 2 * axis, ~(starts[axis] + firsts[axis]));
        raise_word(in, row + BOX_AT + 2 * axis + 1, starts[axis] + lasts[axis]);
    }
#pragma unroll
    for (int axis = 0; axis < PLACES_WORDS / 3; axis++)
        add_to_field(in, row, PLACES_AT + 3 * axis, (ulong)starts[axis] * count + sums[axis], 0,
                     false);
}

// Of a 64-bit rank this takes the high word; refine_ranges finds the low one.
IMCL_INLINE void add_values(const table *in, size_t row, const value_sums *sums) {
    if (RANGE_WORDS) {
        const int shift = 8 * sizeof(BITS) - 32;
        raise_word(in, row + RANGE_AT + RANGE_WORDS / 2 - 1, sums->lowest_flipped >> shift);
        raise_word(in, row + RANGE_AT + RANGE_WORDS - 1, sums->highest >> shift);
    }
    if (BEYOND_WORDS && (sums->above_finite || sums->below_finite)) {
        raise_word(in, row + BEYOND_AT, sums->below_finite);
        raise_word(in, row + BEYOND_AT + 1, sums->above_finite);
    }
#pragma unroll
    for (int i = 0; i < (SUM_WORDS ? DIGITS : 0); i++)
        add_to_field(in, row, SUM_AT, abs(sums->sum[i]), sums->exponent + DIGIT_BITS * i,
                     sums->sum[i] < 0);
#pragma unroll
    for (int i = 0; i < (SQUARES_WORDS ? 2 * DIGITS - 1 : 0); i++)
        add_to_field(in, row, SQUARES_AT, sums->squares[i], 2 * sums->exponent + DIGIT_BITS * i,
                     false);
}

IMCL_INLINE void merge_word(const table *in, size_t row, uint word, uint value) {
    if (word < COUNT_AT)
        raise_word(in, row + word, value);
    else
        add_to_field(in, row, word, value, 0, false);
}

IMCL_INLINE ulong count_in(global const uint *row) {
    return upsample(row[COUNT_AT + 1], row[COUNT_AT]);
}

#endif
