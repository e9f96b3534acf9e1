// Labels made-up pictures, and checks every voxel against the reference.
#ifndef TESTS_SUPPORT_LABEL_H
#define TESTS_SUPPORT_LABEL_H

#include "reference/label.h"
#include "support/support.h"

typedef enum drawing {
    THIN_NOISE, // each of these three is near the percolation of some connectivity
    THIRD_NOISE,
    THICK_NOISE,
    PATCHES, // boxes of a few values, with specks
    SPIRAL,
    COMB,
    CHECKER,
    SLANTS, // lines that only diagonal neighbours join
    ONE_VOXEL,
    FULL,
    EMPTY,
    DRAWING_COUNT
} drawing;

// Packed u8 values from 0 to 3. The caller frees them.
uint8_t *draw_classes(const imcl_layout *grid, drawing kind, uint64_t seed);

// Returns the count.
uint64_t check_label(imcl_context *context, const imcl_layout *grid, drawing kind, int connectivity,
                     bool by_value);

void check_every_drawing(imcl_context *context, imcl_layout grid, int connectivity, bool by_value);

#endif
