// From a row of the site bitmap to costs. PER_LABEL its bits are rims, whose sites lie one step on.
#ifndef IMCL_DISTANCE_SWEEP_CL
#define IMCL_DISTANCE_SWEEP_CL

#include "imcl/common/simd.cl"
#include "imcl/distance/cost.cl"
#include "imcl/distance/sites.cl"

#define LONGEST_SWEEP 16

// These give each of `count` bits, a constant, its steps to the nearest one that is set. Outside
// them, one lies `before` steps from the first, and one `after` steps from the last.
#if SIMD == 1
IMCL_INLINE void count_steps(uint bits, int count, int before, int after, int *steps) {
#pragma unroll
    for (int i = 0; i < LONGEST_SWEEP; i++)
        if (i < count)
            steps[i] = before = bits & (1u << i) ? 0 : before + (i > 0);
#pragma unroll
    for (int i = LONGEST_SWEEP - 1; i >= 0; i--)
        if (i < count)
            steps[i] = after = min(after + (i < count - 1), steps[i]);
}
#else
// A float's exponent tells the highest bit.
IMCL_INLINE WIDE(int) highest_bits(WIDE(int) bits) {
    return (WIDE(as_int)(WIDE(convert_float)(bits)) >> 23) - 127;
}

IMCL_INLINE void count_steps(uint bits, int count, int before, int after, int *steps) {
    const WIDE(int) own = bits & ((1 << count) - 1);
#pragma unroll
    for (int first = 0; first < LONGEST_SWEEP; first += SIMD) {
        const WIDE(int) i = first + WIDE_COUNT(WIDE(int));
        const WIDE(int) left = own & (((WIDE(int))2 << i) - 1), right = own >> i;
        WIDE_STORE(min(left != 0 ? i - highest_bits(left) : before + i,
                       right != 0 ? highest_bits(right & -right) : after + (count - 1 - i)),
                   steps + first);
    }
}
#endif

// It says whether the row has no site. Such a row is swept as if full of them.
IMCL_INLINE bool sweep_steps(site_word word, int x, int count, int *steps) {
    const bool is_empty = !word.bits && word.before == NONE_BEFORE && word.after == NONE_AFTER;
    const int last = x + count - 1;
    count_steps(is_empty ? ~0u : word.bits >> (x - word.start), count,
                x - site_at_or_before(word, x), site_at_or_after(word, last) - last, steps);
    return is_empty;
}

// `costs` has room for `count`, rounded up to whole vectors.
IMCL_INLINE void sweep_row(site_word word, int x, int count, cost weight, cost *costs) {
    int steps[LONGEST_SWEEP];
    const cost lift =
        sweep_steps(word, x, count, steps) ? NO_SITE - (IS_WEIGHTED ? 0 : PER_LABEL) : 0;
#pragma unroll
    for (int i = 0; i < LONGEST_SWEEP; i += SIMD) {
        if (i >= count)
            continue;
        const WIDE(COST) way = WIDE(IMCL_JOIN(convert_, COST))(WIDE_LOAD(steps + i) + PER_LABEL);
        WIDE_STORE(COST_OF(way, weight) + lift, costs + i);
    }
}

#endif
