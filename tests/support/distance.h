// Runs the distance transform on made-up masks, and checks every voxel against the reference.
#ifndef TESTS_SUPPORT_DISTANCE_H
#define TESTS_SUPPORT_DISTANCE_H

#include "reference/distance.h"
#include "support/support.h"

typedef enum pattern {
    NOISE,
    FEW_ZEROS,
    FEW_ONES,
    BOXES,
    LATTICE, // full of ties
    DIAGONAL,
    SHELL,
    FAR_CORNER, // one zero, for the longest distances
    NO_ZEROS,
    NO_ONES,
    PATTERN_COUNT
} pattern;

typedef struct distance_case {
    imcl_layout grid; // packed u8
    pattern pattern;
    uint64_t seed;
    bool invert, squared, is_signed, per_label;
    bool is_f64, has_nearest, skips_distances;
} distance_case;

// The caller frees it.
uint8_t *draw_mask(const distance_case *spec);

// Returns a hash of the nearest sites, or 0 without them.
uint64_t check_distance(imcl_context *context, const distance_case *spec);

#endif
