// The steps of Gaussian and Laplacian pyramids, with OpenCV's taps and borders.
//
// Images are 2D, of u8, u16, i16 or f32 in any mix, and may overlap. They have the same number of
// channels. A coarse image is half as wide and as high as its fine one, rounded up. Values are not
// scaled between types; integer outputs round and saturate.
//
// Limits: 2^30 pixels, and strides under 2^31 bytes.
#ifndef IMCL_PYRAMID_H
#define IMCL_PYRAMID_H

#include "imcl/image.h"

// The levels of a whole pyramid, the image itself included: floor(log2(shorter side)) + 1.
IMCL_API int imcl_pyramid_levels(const imcl_layout *layout);

// The packed layout of the next coarser level, with twice the spacing.
IMCL_API imcl_layout imcl_pyramid_coarser(const imcl_layout *fine, imcl_type type);

// Smooths with 1 4 6 4 1 over 16 along both axes, and keeps the even samples. Borders are mirrored
// without repeating the edge.
IMCL_API imcl_status imcl_pyramid_reduce(imcl_image *fine, imcl_image *coarse);

// output = fine + expand(coarse), which rebuilds a level, and fine - expand(coarse), which is its
// Laplacian and needs a signed output.
//
// Expanding takes 1 6 1 over 8 for even outputs, and the mean of two samples for odd ones. Index -1
// reads sample 1, and the index past the end repeats the last.
IMCL_API imcl_status imcl_pyramid_expand_add(imcl_image *fine, imcl_image *coarse,
                                             imcl_image *output);
IMCL_API imcl_status imcl_pyramid_expand_subtract(imcl_image *fine, imcl_image *coarse,
                                                  imcl_image *output);

#endif
