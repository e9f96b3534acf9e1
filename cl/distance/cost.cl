// A cost is a squared distance, in units of the finest spacing. COST is its type: uint or ulong,
// and so exact, with equal spacing; float or double, with IS_WEIGHTED set, otherwise.
// COST_BITS is the unsigned type of the same width.
#ifndef IMCL_DISTANCE_COST_CL
#define IMCL_DISTANCE_COST_CL

#include "imcl/common/image.cl"

typedef COST cost;
typedef IMCL_JOIN(COST, 4) cost4;
#define as_cost IMCL_JOIN(as_, COST)
#define as_cost_bits IMCL_JOIN(as_, COST_BITS)

// NO_SITE is above every real cost, has its top bit clear, and can be added to without wrapping.
#if IS_WEIGHTED
typedef cost offset;
#define NO_SITE ((cost)INFINITY)
#else
typedef int offset;
#define NO_SITE (IS_NO_SITE_A_SQUARE ? ROOT_OF_NO_SITE * ROOT_OF_NO_SITE : ~(cost)0 >> 1)
#endif

// In a uint it is the largest such square, so that a tile of steps needs no test for it.
#define IS_NO_SITE_A_SQUARE (!IS_WEIGHTED && sizeof(cost) == 4)
#define ROOT_OF_NO_SITE 46340

#define BELOW_NO_SITE as_cost(as_cost_bits(NO_SITE) - 1)

// For costs or vectors of them.
#define COST_OF(way, weight) ((IS_WEIGHTED ? (weight) * (way) : (way)) * (way))

IMCL_INLINE cost cost_of(offset steps, cost weight) {
    return COST_OF((cost)steps, weight);
}

IMCL_INLINE cost4 costs_from(offset steps, cost weight) {
    return (cost4)(cost_of(steps, weight), cost_of(steps + 1, weight), cost_of(steps + 2, weight),
                   cost_of(steps + 3, weight));
}

// Floats that are not negative order as their bits do, and integer minima are the faster.
IMCL_INLINE cost lower(cost a, cost b) {
    return as_cost(min(as_cost_bits(a), as_cost_bits(b)));
}

IMCL_INLINE cost higher(cost a, cost b) {
    return as_cost(max(as_cost_bits(a), as_cost_bits(b)));
}

IMCL_INLINE cost lowest_of(cost4 costs) {
    return lower(lower(costs.x, costs.y), lower(costs.z, costs.w));
}

// No tile's line is long enough for this to change `steps`. It keeps compilers from turning every
// multiple of a loop's steps into a counter of its own, which takes three times the registers.
IMCL_INLINE int opaque(int steps) {
    return ALONG == 0 ? steps : min(steps, 1 << 20);
}

#endif
