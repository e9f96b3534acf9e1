// The lower envelope of a line: at each position i, the least of line[j] + (i - j)^2 over all j.
// An item solves one segment in registers, against the chunks between its two anchors' winners.
#ifndef IMCL_DISTANCE_ENVELOPE_CL
#define IMCL_DISTANCE_ENVELOPE_CL

#include "imcl/distance/anchors.cl"

typedef struct {
    cost least[SEGMENT];
    int winner[SEGMENT]; // only for nearest sites
} envelope;

#if IS_WEIGHTED || NEAREST_AXES
#define BIAS(i) 0

// `steps` leads from the segment's start to the chunk's.
void offer_chunk(envelope *best, cost4 chunk, offset steps, int first, cost weight) {
    const cost candidates[CHUNK] = {chunk.x, chunk.y, chunk.z, chunk.w};
#pragma unroll
    for (int j = 0; j < CHUNK; j++) {
#pragma unroll
        for (int i = 0; i < SEGMENT; i++) {
            const cost offered = candidates[j] + cost_of(steps + (j - i), weight);
            best->winner[i] = offered < best->least[i] ? first + j : best->winner[i];
            best->least[i] = lower(best->least[i], offered);
        }
    }
}
#else
// Exact costs can be regrouped. In (steps - i)^2 the i^2 is the same for every candidate, so it
// waits until the end; what is left is linear in i, and two candidates share one multiplication.
// The bias keeps the sums from going below zero.
#define BIAS(i) (SEGMENT * SEGMENT - (i) * (i))

void offer_chunk(envelope *best, cost4 chunk, offset steps, int first, cost weight) {
    const cost4 at_start = chunk + costs_from(steps, weight) + BIAS(0);
    const cost left_slope = opaque(-steps), right_slope = opaque(-steps - 2);
#pragma unroll
    for (int i = 0; i < SEGMENT; i++) {
        const cost left = lower(at_start.x, at_start.y - 2 * i) + left_slope * (2 * i);
        const cost right = lower(at_start.z, at_start.w - 2 * i) + right_slope * (2 * i);
        best->least[i] = lower(best->least[i], lower(left, right));
    }
}
#endif

envelope solve_segment(const tile *tile, int line, int segment) {
    const int2 range = chunks_between(tile, line, segment, segment + 1);
    const int start = segment * SEGMENT;
    envelope best;
#pragma unroll
    for (int i = 0; i < SEGMENT; i++) {
        best.least[i] = NO_SITE + BIAS(i);
        best.winner[i] = 0;
    }
    offer_chunk(&best, *chunk_at(tile, line, range.x), opaque(range.x * CHUNK - start),
                range.x * CHUNK, tile->weight);

    // Where the winner jumps, most of the chunks between are too high to matter.
    cost bound = 0;
#pragma unroll
    for (int i = 0; i < SEGMENT; i++)
        bound = higher(bound, best.least[i]);
    for (int chunk = range.x + 1; chunk <= range.y; chunk++) {
        const cost4 candidates = *chunk_at(tile, line, chunk);
        if (lowest_of(candidates) < bound)
            offer_chunk(&best, candidates, opaque(chunk * CHUNK - start), chunk * CHUNK,
                        tile->weight);
    }
#pragma unroll
    for (int i = 0; i < SEGMENT; i++)
        best.least[i] -= BIAS(i);
    return best;
}

#endif
