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
    const HALF_OF(int) places = x + SPAN_PLACES.even;
    const half_span even = values.even, odd = values.odd, leads = LEAD(even, odd);
    const half_span lead = LEFT_OF(HALF_SPAN, leads, lead_before);
    const half_span after = places + 2 < width ? RIGHT_OF(HALF_SPAN, even, next) : even;
    const half_span trail = places + 1 < width ? LEAD(after, odd) : lead;
    return REDUCED(places == 0 ? trail : lead, even, trail);
}

IMCL_INLINE void reduce_row(sheet fine, int x, int y, half_span *reduced) {
    span values[CHANNELS];
    float even[CHANNELS], odd[CHANNELS], next[CHANNELS];
    y = mirror(y, fine.height);
    read_span(fine, x, y, values);
    read_beside(fine, x, -2, y, even);
    read_beside(fine, x, -1, y, odd);
    read_beside(fine, x, SPAN, y, next);
    FOR_CHANNELS (c, fine)
        reduced[c] = reduce_across(LEAD(even[c], odd[c]), values[c], next[c], x, fine.width);
}

// Reduces the block of a span by 2 * REDUCE_ROWS that starts at `at`.
IMCL_INLINE void reduce_block(sheet fine, sheet coarse, int2 at) {
    half_span rows[2 * REDUCE_ROWS + 3][CHANNELS], reduced[CHANNELS];
    UNROLLED (row, 2 * REDUCE_ROWS + 3)
        reduce_row(fine, at.x, at.y - 2 + row, rows[row]);
    UNROLLED (row, REDUCE_ROWS) {
        FOR_CHANNELS (c, fine)
            reduced[c] = REDUCE_SCALE * REDUCED(LEAD(rows[2 * row][c], rows[2 * row + 1][c]),
                                                rows[2 * row + 2][c],
                                                LEAD(rows[2 * row + 4][c], rows[2 * row + 3][c]));
        if (at.y / 2 + row < coarse.height)
            write_half_span(coarse, at.x / 2, at.y / 2 + row, reduced);
    }
}

#endif
