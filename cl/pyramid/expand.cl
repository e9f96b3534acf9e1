// One level down: 1 6 1 over 8 for even outputs, and the mean of two for odd ones. Index -1 reads
// sample 1, and the index past the end repeats the last.
#ifndef IMCL_PYRAMID_EXPAND_CL
#define IMCL_PYRAMID_EXPAND_CL

#include "imcl/pyramid/sheet.cl"

// A block is a span by this many rows.
enum { BLOCK_ROWS = 2 };

// The coarse samples that a block is made from: three rows, each also shifted left and right.
typedef struct {
    half_span samples[CHANNELS][3][3];
    HALF_OF(int) has_next;
    bool is_first;
} patch;

IMCL_INLINE void read_patch(sheet coarse, int2 block, patch *around) {
    const int2 at = block >> 1, last = size_of(coarse) - 1;
    const int rows[3] = {min((int)abs(at.y - 1), last.y), at.y, min(at.y + 1, last.y)};
    around->has_next = at.x + SPAN_PLACES.lo < last.x;
    around->is_first = at.x == 0;
    UNROLLED (row, 3) {
        half_span here[CHANNELS];
        float left[CHANNELS], right[CHANNELS];
        read_half_span(coarse, at.x, rows[row], here);
        read_beside(coarse, at.x, -1, rows[row], left);
        read_beside(coarse, at.x, HALF_SPAN, rows[row], right);
        FOR_CHANNELS (c, coarse) {
            around->samples[c][row][0] = LEFT_OF(HALF_SPAN, here[c], left[c]);
            around->samples[c][row][1] = here[c];
            around->samples[c][row][2] = RIGHT_OF(HALF_SPAN, here[c], right[c]);
        }
    }
}

IMCL_INLINE half_span interpolate(bool is_odd, half_span before, half_span here, half_span after) {
    return is_odd ? here + after : before + after + 6 * here;
}

// Row 0 or 1 of the block.
IMCL_INLINE span expand(const patch *around, int channel, int row) {
    half_span columns[3];
    UNROLLED (i, 3)
        columns[i] = interpolate(row, around->samples[channel][0][i],
                                 around->samples[channel][1][i], around->samples[channel][2][i]);
    const half_span after = around->has_next ? columns[2] : columns[1];
    columns[0].s0 = around->is_first ? after.s0 : columns[0].s0;
    const float down = row ? 0.5f : 0.125f;
    span expanded;
    expanded.even = interpolate(false, columns[0], columns[1], after) * (down * 0.125f);
    expanded.odd = interpolate(true, columns[0], columns[1], after) * (down * 0.5f);
    return expanded;
}

#endif
