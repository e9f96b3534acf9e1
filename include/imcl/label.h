// Connected components.
#ifndef IMCL_LABEL_H
#define IMCL_LABEL_H

#include "imcl/image.h"

// A connectivity is one of these, or the number of a voxel's neighbours: 2 in 1D; 4 or 8 in 2D;
// 6, 18 or 26 in 3D.
enum { IMCL_FACES = 0, IMCL_ALL_NEIGHBOURS = -1 };

typedef struct imcl_label_params {
    size_t struct_size;
    int connectivity;
    bool by_value; // neighbours join only if their values have the same bits
} imcl_label_params;

#define IMCL_LABEL_DEFAULTS                                                                        \
    { sizeof(imcl_label_params), IMCL_FACES, false }

// Numbers the connected regions of non-zero voxels from 1, in the raster order of their first
// voxels, and gives the others 0. NaN is not zero.
//
// mask    one channel of any type
// labels  one channel of any integer type; it may overlap the mask
// count   gets the number of components, or is NULL. Without it the call does not wait, unless
//         an image of this size could have more components than the labels' type can number.
//
// If there are that many, the status is IMCL_ERROR_OVERFLOW, `count` is set, and the labels are
// left as they were.
//
// Limit: under 2^33 voxels, or 2^32 by value, with each row rounded up to a multiple of 32.
// Host images go in slabs past that, up to 2^40.
IMCL_API imcl_status imcl_label(imcl_image *mask, imcl_image *labels, uint64_t *count,
                                const imcl_label_params *params);

#endif
