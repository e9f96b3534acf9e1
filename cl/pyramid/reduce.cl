// One level up: the taps 1 4 6 4 1 around each even sample, with mirrored borders.
//
// A pair of an even and an odd sample gives its neighbours one number each: to the next its lead,
// even + 4 odd, and to the one before its even sample. That holds along rows and down columns.
#ifndef IMCL_PYRAMID_REDUCE_CL
#define IMCL_PYRAMID_REDUCE_CL

#include "imcl/pyramid/sheet.cl"

// The taps of both axes add up to the inverse of this.
#define REDUCE_SCALE (1.0f / 256)
#define LEAD(even, odd) ((even) + 4 * (odd))
#define REDUCED(lead, even, trail) ((lead) + 6 * (even) + (trail))

// Reduces the span at `x` of a row of `width`. Nothing from outside the row reaches the result,
// unless the row is one sample.
IMCL_INLINE half_span reduce_across(float lead_before, span values, float next, int x, int width) {
    const HALF_OF(int) places = x + span_places().even;
    const half_span even = values.even, odd = values.odd, leads = LEAD(even, odd);
    const half_span lead = LEFT_OF(HALF_SPAN, leads, lead_before);
    const half_span after = places + 2 < width ? RIGHT_OF(HALF_SPAN, even, next) : even;
    const half_span trail = places + 1 < width ? LEAD(after, odd) : lead;
    return REDUCED(places == 0 ? trail : lead, even, trail);
}

IMCL_INLINE void reduce_row(sheet fine, int x, int y, half_span *reduced) {
    span values[MAX_CHANNELS];
    float even[MAX_CHANNELS], odd[MAX_CHANNELS], next[MAX_CHANNELS];
    y = mirror(y, fine.size.y);
    read_span(fine, x, y, values);
    read_pixels(fine, x - 2, y, 1, even);
    read_pixels(fine, x - 1, y, 1, odd);
    read_pixels(fine, x + SPAN, y, 1, next);
    UNROLLED (c, fine.channels)
        reduced[c] = reduce_across(LEAD(even[c], odd[c]), values[c], next[c], x, fine.size.x);
}

// Reduces the block of a span by 2 * REDUCE_ROWS that starts at `at`.
IMCL_INLINE void reduce_block(sheet fine, sheet coarse, int2 at) {
    half_span rows[2 * REDUCE_ROWS + 3][MAX_CHANNELS], reduced[MAX_CHANNELS];
    UNROLLED (row, 2 * REDUCE_ROWS + 3)
        reduce_row(fine, at.x, at.y - 2 + row, rows[row]);
    UNROLLED (row, REDUCE_ROWS) {
        UNROLLED (c, fine.channels)
            reduced[c] = REDUCE_SCALE * REDUCED(LEAD(rows[2 * row][c], rows[2 * row + 1][c]),
                                                rows[2 * row + 2][c],
                                                LEAD(rows[2 * row + 4][c], rows[2 * row + 3][c]));
        if (at.y / 2 + row < coarse.size.y)
            write_half_span(coarse, at.x / 2, at.y / 2 + row, reduced);
    }
}

#endif
