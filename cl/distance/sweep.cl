// From a row of the site bitmap to costs. PER_LABEL its bits are rims, whose sites lie one step on.
#ifndef IMCL_DISTANCE_SWEEP_CL
#define IMCL_DISTANCE_SWEEP_CL

#include "imcl/distance/cost.cl"
#include "imcl/distance/sites.cl"

#define LONGEST_SWEEP 16

// Sweeps `count` bits of one word, which is a constant: once from the left, once from the right.
IMCL_INLINE void sweep_row(site_word word, int x, int count, cost weight, cost *costs) {
    // A row with no site is swept as if full of them, and lifted to NO_SITE.
    const bool is_empty = !word.bits && word.before == NONE_BEFORE && word.after == NONE_AFTER;
    const cost lift = is_empty ? NO_SITE - (IS_WEIGHTED ? 0 : PER_LABEL) : 0;
    const uint bits = is_empty ? ~0u : word.bits >> (x - word.start);

    int from_left[LONGEST_SWEEP];
    int steps = x - site_at_or_before(word, x);
#pragma unroll
    for (int i = 0; i < LONGEST_SWEEP; i++)
        if (i < count)
            from_left[i] = steps = bits & (1u << i) ? 0 : steps + (i > 0);
    steps = site_at_or_after(word, x + count - 1) - (x + count - 1);
#pragma unroll
    for (int i = LONGEST_SWEEP - 1; i >= 0; i--) {
        if (i < count) {
            steps = min(steps + (i < count - 1), from_left[i]);
            costs[i] = cost_of(steps + PER_LABEL, weight) + lift;
        }
    }
}

#endif
