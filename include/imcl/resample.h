// Resampling: each output pixel takes the input's value at some position.
//
// - Positions are in the units of an image's spacing, with pixel (0, 0, 0) at the origin.
// - `input` and `output` have the same channels, any sizes and any types, and may overlap. Integer
//   outputs round and saturate.
// - Linear interpolation is a table's, in float. The nearest pixel is copied exactly; a tie goes to
//   the higher index.
// - Limit: 2^30 pixels along an axis.
#ifndef IMCL_RESAMPLE_H
#define IMCL_RESAMPLE_H

#include "imcl/image.h"

typedef enum imcl_interpolation {
    IMCL_NEAREST,
    IMCL_LINEAR,      // along each axis: bilinear in 2D, trilinear in 3D
    IMCL_TETRAHEDRAL, // only for colour LUTs
} imcl_interpolation;

typedef struct imcl_resample_params {
    size_t struct_size;
    imcl_interpolation interpolation;
    bool fill_outside; // where the nearest pixel lies outside, take `fill`, not the edge's value
    double fill;       // as an f32
} imcl_resample_params;

#define IMCL_RESAMPLE_DEFAULTS                                                                     \
    { sizeof(imcl_resample_params), IMCL_LINEAR, false, 0 }

// Takes the output's position p to the input's, matrix * p + offset. Entries for axes that an image
// lacks are not used.
typedef struct imcl_affine {
    double matrix[3][3], offset[3];
} imcl_affine;

#define IMCL_AFFINE_IDENTITY                                                                       \
    {                                                                                              \
        {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {                                                       \
            0, 0, 0                                                                                \
        }                                                                                          \
    }

// The input's indices are computed to 2^-24 of a pixel, alike on every device. They must stay
// within 2e9.
IMCL_API imcl_status imcl_resample(imcl_image *input, const imcl_affine *transform,
                                   imcl_image *output, const imcl_resample_params *params);

// `positions` has the output's sizes, and a channel for each of the input's axes. They are taken as
// f32. A NaN gives NaN, which is 0 in an integer output.
IMCL_API imcl_status imcl_resample_field(imcl_image *input, imcl_image *positions,
                                         imcl_image *output, const imcl_resample_params *params);

#endif
