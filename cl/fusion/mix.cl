// Blends and collapses a block of one level in one go. No Laplacian is ever stored:
//
//     result = sum(weight * (frame - expand(coarser frame))) / sum(weight) + expand(coarser result)
#ifndef IMCL_FUSION_MIX_CL
#define IMCL_FUSION_MIX_CL

#include "imcl/fusion/planes.cl"
#include "imcl/pyramid/expand.cl"

typedef struct {
    span colours[BLOCK_ROWS][CHANNELS];
} block;

typedef struct {
    block sums;
    span totals[BLOCK_ROWS];
} mixture;

IMCL_INLINE mixture empty_mixture(void) {
    mixture empty;
    UNROLLED (row, BLOCK_ROWS) {
        empty.totals[row] = 0;
        UNROLLED (c, CHANNELS)
            empty.sums.colours[row][c] = 0;
    }
    return empty;
}

IMCL_INLINE void add_expanded(block *values, sheet coarser, int2 at, float sign) {
    patch around;
    read_patch(coarser, at, &around);
    if (coarser.channels > COLOURS)
        UNROLLED (i, 9)
            UNROLLED (c, COLOURS)
                around.samples[c][i / 3][i % 3] *= INVERSE(around.samples[ALPHA][i / 3][i % 3]);
    UNROLLED (row, BLOCK_ROWS)
        UNROLLED (c, COLOURS)
            values->colours[row][c] += sign * expand(&around, c, row);
}

IMCL_INLINE void mix_in(mixture *mixed, const block *band, const span weights[BLOCK_ROWS]) {
    UNROLLED (row, BLOCK_ROWS) {
        mixed->totals[row] += weights[row];
        UNROLLED (c, COLOURS)
            mixed->sums.colours[row][c] += weights[row] * band->colours[row][c];
    }
}

IMCL_INLINE block mean_of(const mixture *mixed) {
    block mean = mixed->sums;
    UNROLLED (row, BLOCK_ROWS)
        UNROLLED (c, COLOURS)
            mean.colours[row][c] *= INVERSE(mixed->totals[row]);
    return mean;
}

IMCL_INLINE void write_block(sheet image, int2 at, const block *values) {
    UNROLLED (row, BLOCK_ROWS)
        if (at.y + row < image.height)
            write_span(image, at.x, at.y + row, values->colours[row]);
}

#endif
