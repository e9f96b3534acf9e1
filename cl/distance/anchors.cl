// At position i of a line, the winner is the lowest j that minimises line[j] + (i - j)^2.
//
// The winner never falls as i grows, so the winners at two anchor positions bound the search for
// every position between them. Up to FIRST_ANCHORS anchors are solved against the whole line, then
// RADIX times as many between those, and so on until every segment starts with one. An anchor
// remembers only its winner's chunk.
#ifndef IMCL_DISTANCE_ANCHORS_CL
#define IMCL_DISTANCE_ANCHORS_CL

#include "imcl/distance/tile.cl"

#define RADIX (1 << RADIX_BITS)

// The chunks from one anchor's winner to a later one's. Past the last anchor is the line's end.
IMCL_INLINE int2 chunks_between(const tile *tile, int line, int segment, int later) {
    const int first = tile->anchors[segment * LINES + line];
    const int last = later < tile->segments ? tile->anchors[later * LINES + line]
                                            : tile->segments * CHUNKS_PER_SEGMENT - 1;
    // Rounding can swap two winners that all but tie.
    return IS_WEIGHTED ? (int2)(min(first, last), max(first, last)) : (int2)(first, last);
}

IMCL_INLINE void find_floor(const tile *tile, int line, int segment) {
    cost least = NO_SITE;
#pragma unroll
    for (int i = 0; i < CHUNKS_PER_SEGMENT; i++)
        least = lower(least, lowest_of(*chunk_in(tile, line, segment, i)));
    tile->floors[segment * LINES + line] = least;
}

typedef struct {
    int position, chunk;
    cost least;
} anchor;

// Ties go to the left, so a search that moves left takes them and one that moves right does not.
IMCL_INLINE bool beats(cost offered, cost least, bool moves_left) {
    return moves_left ? offered <= least : offered < least;
}

IMCL_INLINE void search_segment(const tile *tile, int line, int segment, bool moves_left,
                                anchor *best) {
    const offset steps = opaque(segment * SEGMENT - best->position);
#pragma unroll
    for (int n = 0; n < CHUNKS_PER_SEGMENT; n++) {
        const int i = moves_left ? CHUNKS_PER_SEGMENT - 1 - n : n;
        const cost found = lowest_of(*chunk_in(tile, line, segment, i) +
                                     costs_from(steps + i * CHUNK, tile->weight));
        if (beats(found, best->least, moves_left))
            best->chunk = segment * CHUNKS_PER_SEGMENT + i;
        best->least = lower(best->least, found);
    }
}

// Searches the segments from `segment` to `end`, until the way alone costs too much.
IMCL_INLINE void search_away(const tile *tile, int line, int segment, int end, bool moves_left,
                             anchor *best) {
    const int nearest_place = moves_left ? SEGMENT - 1 : 0;
    for (; moves_left ? segment >= end : segment <= end; segment += moves_left ? -1 : 1) {
        const cost way = cost_of(segment * SEGMENT + nearest_place - best->position, tile->weight);
        if (!beats(way, best->least, moves_left))
            break;
        if (beats(way + floor_of(tile, line, segment), best->least, moves_left))
            search_segment(tile, line, segment, moves_left, best);
    }
}

IMCL_INLINE void set_anchor(const tile *tile, int line, int segment, int2 chunks) {
    const int2 range = chunks / CHUNKS_PER_SEGMENT;
    const int start = clamp(segment, range.x, range.y);
    // Starting below NO_SITE spares the search of segments that hold nothing else.
    anchor best = {segment * SEGMENT, start * CHUNKS_PER_SEGMENT, BELOW_NO_SITE};
    search_away(tile, line, start, range.y, false, &best);
    search_away(tile, line, start - 1, range.x, true, &best);
    tile->anchors[segment * LINES + line] = best.chunk;
}

// The whole group calls this once it has filled the tile.
IMCL_INLINE void find_anchors(const tile *tile) {
    // Global too, since one item may overwrite a carry that another has read.
    barrier(TILE_FENCE | CLK_GLOBAL_MEM_FENCE);
    FOR_MY_SHARE (segment, tile->segments) {
        FOR_EACH_LINE (line) {
            find_floor(tile, line, segment);
        }
    }
    barrier(TILE_FENCE);

    const int last = tile->segments - 1;
    int shift = 0; // the known anchors are 2^shift segments apart
    while (last >> shift >= FIRST_ANCHORS)
        shift += RADIX_BITS;
    FOR_MY_SHARE (index, (last >> shift) + 1) {
        FOR_EACH_LINE (line) {
            set_anchor(tile, line, index << shift, (int2)(0, last * CHUNKS_PER_SEGMENT));
        }
    }
    barrier(TILE_FENCE);

    for (; shift > 0; shift -= RADIX_BITS) {
        const int finer = shift - RADIX_BITS;
        FOR_MY_SHARE (index, (last >> finer) - (last >> shift)) {
            const int known = (uint)index / (RADIX - 1);
            FOR_EACH_LINE (line) {
                set_anchor(tile, line, (index + known + 1) << finer,
                           chunks_between(tile, line, known << shift, (known + 1) << shift));
            }
        }
        barrier(TILE_FENCE);
    }
}

#endif
