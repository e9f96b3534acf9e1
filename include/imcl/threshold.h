// From values to a mask.
#ifndef IMCL_THRESHOLD_H
#define IMCL_THRESHOLD_H

#include "imcl/image.h"

#include <math.h>

typedef struct imcl_threshold_params {
    size_t struct_size;
    double lower, upper; // may be infinite. For f32 input they are rounded to f32.
    bool exclude_lower;
} imcl_threshold_params;

// What is above 0.
#define IMCL_THRESHOLD_DEFAULTS                                                                    \
    { sizeof(imcl_threshold_params), 0, HUGE_VAL, true }

// Gives 1 to the voxels from `lower` to `upper`, and 0 to the others and to NaN.
//
// input  one channel of any type; none needs fp64
// mask   one channel of u8; it may overlap the input
//
// Limits: under 2^35 voxels, and 2^31 along an axis.
IMCL_API imcl_status imcl_threshold(imcl_image *input, imcl_image *mask,
                                    const imcl_threshold_params *params);

// Finds the value that best parts the finite voxels in two, by Otsu's method, and waits for it.
// The brighter class is above it. If all are equal it is their value, and if there are none, NaN.
//
// input  one channel of up to 32 bits. Each integer has a bin of its own, or as few share one as
//        make 65,536 bins. Floats have 256 bins, and the result is the last float of one.
//
// Limits: under 2^32 voxels, and 2^31 along an axis.
IMCL_API imcl_status imcl_otsu(imcl_image *input, double *threshold);

#endif
