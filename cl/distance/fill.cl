// Fills a tile: for pass y from the site bitmap, and for pass z from the costs that pass y left.
#ifndef IMCL_DISTANCE_FILL_CL
#define IMCL_DISTANCE_FILL_CL

#include "imcl/common/loops.cl"
#include "imcl/distance/place.cl"
#include "imcl/distance/sweep.cl"
#include "imcl/distance/tile.cl"

#if ALONG == 1
#define SWEEP (LINES < 16 ? LINES : 16)

IMCL_INLINE void sweep_entries(const tile *tile, site_word word, int x, entry *entries) {
#if HOLDS_STEPS
    int steps[LONGEST_SWEEP];
    const int lift = sweep_steps(word, x, SWEEP, steps) ? NO_STEPS : PER_LABEL;
    UNROLLED (i, SWEEP)
        entries[i] = steps[i] + lift;
#else
    sweep_row(word, x, SWEEP, tile->x_weight, entries);
#endif
}

IMCL_INLINE void fill_from_sites(const tile *tile, place place, const site_map *sites) {
    const int rows = tile->segments * SEGMENT;
#pragma unroll(SPARE_ROWS ? 4 : 1)
    for (int task = get_local_id(0); task < rows * (LINES / SWEEP); task += GROUP) {
        const int line = LINES > SWEEP ? task / rows * SWEEP : 0, x = place.first_line + line;
        const int y = LINES > SWEEP ? task % rows : task;
        site_word word = {0, x & -WORD_BITS, NONE_BEFORE, NONE_AFTER};
        if (line < place.line_count && y < place.length)
            word = word_at(sites, x, y, place.third);
        entry entries[LONGEST_SWEEP];
        sweep_entries(tile, word, x, entries);
#pragma unroll
        for (int i = 0; i < SWEEP; i++)
            entry_at(tile, line, y)[i * CHUNK] = entries[i];
    }
}
#else
IMCL_INLINE cost carried_cost(global const uchar *address) {
    const CARRY carried = *(global const CARRY *)address;
    const COST_BITS bits = (carried & INSIDE_MARK) == INSIDE_MARK ? carried ^ INSIDE_MARK : 0;
    // A pass by itself takes the caller's floats, whose zeros may have a sign.
    return as_cost(IS_WEIGHTED && !IS_LAST ? bits & ~(COST_BITS)0 >> 1 : bits);
}

// Lines past the image's edge repeat the last one, and are never stored.
IMCL_INLINE void fill_from_carry(const tile *tile, place place, const imcl_image *carry) {
    const int whole = (uint)place.length / SEGMENT, last_line = place.line_count - 1;
    const long step = carry->stride[ALONG];
#pragma unroll 2
    FOR_MY_SHARE (segment, whole) {
        FOR_EACH_LINE (line) {
            global const uchar *from =
                address(carry, place, min(line, last_line), opaque(segment * SEGMENT));
            cost costs[SEGMENT];
#pragma unroll
            for (int i = 0; i < SEGMENT; i++, from += step)
                costs[i] = carried_cost(from);
#pragma unroll
            for (int i = 0; i < CHUNKS_PER_SEGMENT; i++)
                *chunk_in(tile, line, segment, i) = vload4(i, costs);
        }
    }
    FOR_MY_SHARE (i, (tile->segments - whole) * SEGMENT) {
        const int position = whole * SEGMENT + i;
        FOR_EACH_LINE (line) {
            *entry_at(tile, line, position) =
                position < place.length
                    ? carried_cost(address(carry, place, min(line, last_line), position))
                    : NO_SITE;
        }
    }
}
#endif

#endif
