// Writes a record for each label, in order: its key, its row's words before the squares, and then
// its sum and its spread, each cut down to the words that matter.
//
// The spread is the count times the sum of squares, less the square of the sum. It is worked out
// exactly, so nothing cancels.
#include "imcl/regions/row.cl"

#define SPREAD_WORDS (SQUARES_WORDS ? 2 * SUM_WORDS : 0)

IMCL_INLINE void negate(uint *words, int count) {
    bool has_carry = true;
    for (int i = 0; i < count; i++) {
        words[i] = ~words[i] + has_carry;
        has_carry = has_carry && words[i] == 0;
    }
}

// Adds `factor` times `words` to the spread, from its word `at` on.
IMCL_INLINE void add_product(uint *spread, int at, uint factor, const uint *words, int count) {
    ulong carry = 0;
    for (int i = 0; factor && at + i < SPREAD_WORDS && (i < count || carry); i++) {
        carry += spread[at + i] + (i < count ? (ulong)factor * words[i] : 0);
        spread[at + i] = carry;
        carry >>= 32;
    }
}

// The highest KEPT_WORDS words, and then the index of the first, with the sign in its top bit.
IMCL_INLINE global uint *put_short(global uint *record, const uint *words, int count,
                                   bool is_negative) {
    int first = max(count - KEPT_WORDS, 0);
    while (first > 0 && words[first + KEPT_WORDS - 1] == 0)
        first--;
    for (int i = 0; i < KEPT_WORDS; i++)
        record[i] = first + i < count ? words[first + i] : 0;
    record[KEPT_WORDS] = first | (uint)is_negative << 31;
    return record + KEPT_WORDS + 1;
}

kernel void report_regions(global uint *words, uint capacity, global const uint *order, uint count,
                           global uint *records) {
    if (get_global_id(0) >= count)
        return;
    const uint slot = order[get_global_id(0)];
    global const uint *row = finished_row(words, capacity, slot);
    global uint *record = records + get_global_id(0) * RECORD_WORDS;
    for (int i = 0; i < KEY_WORDS; i++)
        *record++ = words[(size_t)slot * KEY_WORDS + i];
    for (int i = 0; i < SQUARES_AT; i++)
        *record++ = row[i];

#if SUM_WORDS
    uint sum[SUM_WORDS];
    for (int i = 0; i < SUM_WORDS; i++)
        sum[i] = row[SUM_AT + i];
    const bool is_negative = sum[SUM_WORDS - 1] >> 31;
    if (is_negative)
        negate(sum, SUM_WORDS);
    record = put_short(record, sum, SUM_WORDS, is_negative);
#endif
#if SQUARES_WORDS
    const uint voxels[] = {row[COUNT_AT], row[COUNT_AT + 1]};
    uint spread[SPREAD_WORDS] = {0};
    for (int i = 0; i < SUM_WORDS; i++)
        add_product(spread, i, sum[i], sum, SUM_WORDS);
    negate(spread, SPREAD_WORDS);
    for (int i = 0; i < SQUARES_WORDS; i++)
        add_product(spread, i, row[SQUARES_AT + i], voxels, 2);
    put_short(record, spread, SPREAD_WORDS, false);
#endif
}
