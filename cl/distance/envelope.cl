// The lower envelope of a line: at each position i, the least of line[j] + (i - j)^2 over all j.
// An item solves one segment in registers, against the chunks between its two anchors' winners.
#ifndef IMCL_DISTANCE_ENVELOPE_CL
#define IMCL_DISTANCE_ENVELOPE_CL

#include "imcl/common/simd.cl"
#include "imcl/distance/anchors.cl"

typedef struct {
    cost least[SEGMENT];
    int winner[SEGMENT]; // only for nearest sites; a chunk at first, and in the end a position
} envelope;

typedef WIDE(COST) costs;

IMCL_INLINE costs lower_each(costs a, costs b) {
    return WIDE(as_cost)(min(WIDE(as_cost_bits)(a), WIDE(as_cost_bits)(b)));
}

// The least that a chunk offers positions i of a segment, plus BIAS(i). `steps` leads from the
// segment's start to the chunk's. What does not depend on i is computed once, by the compiler.
#if IS_WEIGHTED
#define BIAS(i) 0

IMCL_INLINE costs offer_over(costs way, cost candidate, cost weight) {
    return candidate + weight * way * way;
}

IMCL_INLINE costs offer_to(costs i, cost4 chunk, offset steps, cost weight) {
    return lower_each(lower_each(offer_over(steps + (0 - i), chunk.x, weight),
                                 offer_over(steps + (1 - i), chunk.y, weight)),
                      lower_each(offer_over(steps + (2 - i), chunk.z, weight),
                                 offer_over(steps + (3 - i), chunk.w, weight)));
}
#else
// Exact costs can be regrouped. In (steps - i)^2 the i^2 is the same for every candidate, so it is
// left out; the rest is linear in i, and two candidates share one multiplication.
#define BIAS(i) (SEGMENT * SEGMENT - (i) * (i))

IMCL_INLINE costs offer_to(costs i, cost4 chunk, offset steps, cost weight) {
    const cost4 at_start = chunk + costs_from(steps, weight) + BIAS(0);
    const cost left_slope = opaque(-steps), right_slope = opaque(-steps - 2);
    return lower_each(lower_each(at_start.x, at_start.y - 2 * i) + left_slope * (2 * i),
                      lower_each(at_start.z, at_start.w - 2 * i) + right_slope * (2 * i));
}
#endif

IMCL_INLINE void offer_chunk(envelope *best, cost4 candidates, int chunk, int start, cost weight) {
    const offset steps = opaque(chunk * CHUNK - start);
#pragma unroll
    for (int i = 0; i < SEGMENT; i += SIMD) {
        const costs offered = offer_to((cost)i + WIDE_COUNT(costs), candidates, steps, weight);
        const costs least = WIDE_LOAD(best->least + i);
        const WIDE(int) winner = WIDE_LOAD(best->winner + i);
        WIDE_STORE(WIDE(convert_int)(offered < least) ? (WIDE(int))chunk : winner,
                   best->winner + i);
        WIDE_STORE(lower_each(least, offered), best->least + i);
    }
}

IMCL_INLINE int winner_in_chunk(const tile *tile, int line, int chunk, int position) {
    const cost4 costs = costs_in(tile, chunk_at(tile, line, chunk)) +
                        costs_from(chunk * CHUNK - position, tile->weight);
    const int left = costs.y < costs.x, right = costs.w < costs.z;
    return chunk * CHUNK + (lower(costs.z, costs.w) < lower(costs.x, costs.y) ? 2 + right : left);
}

// Runs on from `chunk` through the segments that have nothing below `bound`.
IMCL_INLINE int last_useless_chunk(const tile *tile, int line, int chunk, int end, cost bound) {
    while (chunk < end && floor_of(tile, line, (uint)(chunk + 1) / CHUNKS_PER_SEGMENT) >= bound)
        chunk = (chunk + 1) | (CHUNKS_PER_SEGMENT - 1);
    return chunk;
}

IMCL_INLINE envelope solve_segment(const tile *tile, int line, int segment) {
    const int2 range = chunks_between(tile, line, segment, segment + 1);
    const int start = segment * SEGMENT;
    envelope best;
#pragma unroll
    for (int i = 0; i < SEGMENT; i++) {
        best.least[i] = NO_SITE + BIAS(i);
        best.winner[i] = range.x;
    }
    offer_chunk(&best, costs_in(tile, chunk_at(tile, line, range.x)), range.x, start, tile->weight);

    // Where the winner jumps, most of the chunks between are too high to matter.
    cost bound = 0;
#pragma unroll
    for (int i = 0; i < SEGMENT; i++)
        bound = higher(bound, best.least[i]);
    for (int chunk = range.x + 1; chunk <= range.y; chunk++) {
        const cost4 candidates = costs_in(tile, chunk_at(tile, line, chunk));
        if (lowest_of(candidates) < bound)
            offer_chunk(&best, candidates, chunk, start, tile->weight);
        else
            chunk = last_useless_chunk(tile, line, chunk, range.y, bound);
    }
#pragma unroll
    for (int i = 0; i < SEGMENT; i++) {
        best.least[i] -= BIAS(i);
        best.winner[i] = winner_in_chunk(tile, line, best.winner[i], start + i);
    }
    return best;
}

#endif
