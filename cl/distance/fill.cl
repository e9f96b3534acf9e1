// Fills a tile: for pass y from the site bitmap, and for pass z from the costs that pass y left.
#ifndef IMCL_DISTANCE_FILL_CL
#define IMCL_DISTANCE_FILL_CL

#include "imcl/distance/place.cl"
#include "imcl/distance/sites.cl"
#include "imcl/distance/tile.cl"

#define SWEEP (LINES < 16 ? LINES : 16)

// Turns SWEEP neighbouring bits of a row into costs: one sweep from the left, one from the right.
IMCL_INLINE void sweep_row(site_word word, int x, cost weight, TILE cost *costs) {
    // A row with no site is swept as if full of them, and lifted to NO_SITE.
    const bool is_empty = !word.bits && word.before == NONE_BEFORE && word.after == NONE_AFTER;
    const cost lift = is_empty ? NO_SITE : 0;
    const uint bits = is_empty ? ~0u : word.bits >> (x - word.start);

    int from_left[SWEEP];
    int steps = x - site_at_or_before(word, x);
#pragma unroll
    for (int i = 0; i < SWEEP; i++, steps++)
        from_left[i] = steps = bits & (1u << i) ? 0 : steps;
    steps = site_at_or_after(word, x + SWEEP - 1) - (x + SWEEP - 1);
#pragma unroll
    for (int i = SWEEP - 1; i >= 0; i--, steps++) {
        steps = min(steps, from_left[i]);
        costs[i * CHUNK] = cost_of(steps, weight) + lift;
    }
}

IMCL_INLINE void fill_from_sites(const tile *tile, place place, const site_map *sites,
                                 cost x_weight) {
    const int rows = tile->segments * SEGMENT;
    for (int task = get_local_id(0); task < rows * (LINES / SWEEP); task += GROUP) {
        const int line = LINES > SWEEP ? task / rows * SWEEP : 0, x = place.first_line + line;
        const int y = LINES > SWEEP ? task % rows : task;
        site_word word = {0, x & -WORD_BITS, NONE_BEFORE, NONE_AFTER};
        if (line < place.line_count && y < place.length)
            word = word_at(sites, x, y, place.third);
        sweep_row(word, x, x_weight, cost_at(tile, line, y));
    }
}

IMCL_INLINE cost carried_cost(global const uchar *address) {
    const CARRY carried = *(global const CARRY *)address;
    return as_cost((COST_BITS)((carried & INSIDE_MARK) == INSIDE_MARK ? carried ^ INSIDE_MARK : 0));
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
            *cost_at(tile, line, position) =
                position < place.length
                    ? carried_cost(address(carry, place, min(line, last_line), position))
                    : NO_SITE;
        }
    }
}

#endif
