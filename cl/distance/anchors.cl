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
#define MOST_TEAM_BITS 3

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
        least = lower(least, lowest_of(costs_in(tile, chunk_in(tile, line, segment, i))));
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
        const cost found = lowest_of(costs_in(tile, chunk_in(tile, line, segment, i)) +
                                     costs_from(steps + i * CHUNK, tile->weight));
        if (beats(found, best->least, moves_left))
            best->chunk = segment * CHUNKS_PER_SEGMENT + i;
        best->least = lower(best->least, found);
    }
}

// Searches every `step`th segment from `segment` to `end`, until the way alone costs too much.
IMCL_INLINE void search_away(const tile *tile, int line, int segment, int end, int step,
                             bool moves_left, anchor *best) {
    const int nearest_place = moves_left ? SEGMENT - 1 : 0;
    for (; moves_left ? segment >= end : segment <= end; segment += moves_left ? -step : step) {
        const cost way = cost_of(segment * SEGMENT + nearest_place - best->position, tile->weight);
        if (!beats(way, best->least, moves_left))
            break;
        if (beats(way + floor_of(tile, line, segment), best->least, moves_left))
            search_segment(tile, line, segment, moves_left, best);
    }
}

// One of a `team` of items searches its share of the chunks.
IMCL_INLINE anchor search_share(const tile *tile, int line, int segment, int2 chunks, int member,
                                int team) {
    const int2 range = chunks / CHUNKS_PER_SEGMENT;
    const int start = clamp(segment, range.x, range.y);
    // Starting below NO_SITE spares the search of segments that hold nothing else.
    anchor best = {segment * SEGMENT, start * CHUNKS_PER_SEGMENT, BELOW_NO_SITE};
    search_away(tile, line, start + member, range.y, team, false, &best);
    search_away(tile, line, start - 1 - member, range.x, team, true, &best);
    return best;
}

// The members' finds lie in the spare rows from `first` on.
IMCL_INLINE int best_of_team(const tile *tile, int line, int first, int team) {
    cost least = NO_SITE;
    int chunk = 0;
    for (int at = first * LINES + line; at < (first + team) * LINES; at += LINES) {
        if (beats(tile->floors[at], least, tile->anchors[at] < chunk))
            chunk = tile->anchors[at];
        least = lower(least, tile->floors[at]);
    }
    return chunk;
}

// Sets the anchors that are 2^shift segments apart: the first ones, or those between the known.
// If that leaves items idle and there are SPARE_ROWS, they search in teams.
IMCL_INLINE void set_anchors(const tile *tile, int shift, bool are_first) {
    const int last = tile->segments - 1, coarser = shift + RADIX_BITS;
    const int count = (last >> shift) - (are_first ? -1 : last >> coarser);
    int team_bits = 0;
    while (SPARE_ROWS && team_bits < MOST_TEAM_BITS && count << (team_bits + 1) <= SPARE_ROWS)
        team_bits++;
    const int team = 1 << team_bits;
    int segment = -1;
    FOR_MY_SHARE (task, count * team) {
        const int index = task >> team_bits, known = (uint)index / (RADIX - 1);
        segment = (are_first ? index : index + known + 1) << shift;
        FOR_EACH_LINE (line) {
            const int2 chunks =
                are_first ? (int2)(0, last * CHUNKS_PER_SEGMENT)
                          : chunks_between(tile, line, known << coarser, (known + 1) << coarser);
            const anchor best = search_share(tile, line, segment, chunks, task & (team - 1), team);
            const int at = (team > 1 ? tile->segments + task : segment) * LINES + line;
            tile->anchors[at] = best.chunk;
            if (team > 1)
                tile->floors[at] = best.least;
        }
    }
    barrier(TILE_FENCE);
#if SPARE_ROWS
    // In teams, an item has had at most one task and one line.
    const int task = get_local_id(0) / LINES, line = get_local_id(0) % LINES;
    if (team > 1 && segment >= 0 && (task & (team - 1)) == 0)
        tile->anchors[segment * LINES + line] =
            best_of_team(tile, line, tile->segments + task, team);
    barrier(TILE_FENCE);
#endif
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

    int shift = 0;
    while ((tile->segments - 1) >> shift >= FIRST_ANCHORS)
        shift += RADIX_BITS;
    set_anchors(tile, shift, true);
    while ((shift -= RADIX_BITS) >= 0)
        set_anchors(tile, shift, false);
}

#endif
