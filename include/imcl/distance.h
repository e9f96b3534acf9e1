// The exact Euclidean distance transform.
#ifndef IMCL_DISTANCE_H
#define IMCL_DISTANCE_H

#include "imcl/image.h"

typedef struct imcl_distance_params {
    size_t struct_size;
    bool invert;    // the zero voxels are the object, and the others the background
    bool squared;   // give squared distances, keeping their sign
    bool is_signed; // outside the object, the distance to it; inside, minus the usual distance
    bool per_label; // each voxel whose value has other bits is a site; not with invert or nearest
} imcl_distance_params;

#define IMCL_DISTANCE_DEFAULTS                                                                     \
    { sizeof(imcl_distance_params), false, false, false, false }

// Gives each non-zero voxel of `mask` its distance to the nearest zero voxel, its site, in the
// units of the mask's spacing. A zero voxel is its own site. NaN is not zero.
//
// mask       one channel of any type
// distances  f32 or f64, or NULL; it may overlap the mask. Infinite where there is no site.
// nearest    i16, i32 or i64 with one channel for each axis, or NULL: the site's x, y and z, or
//            -1 where there is none. When signed, a voxel's site is the nearest of the other kind.
//
// With equal spacing, squared distances are exact integers until they are stored, roots are within
// 4 ulp, and ties break alike on every device. Otherwise the relative error is at most 1e-6.
//
// Limits: 2^35 voxels; 2^29 along the longest axis and 2^17 along the others; spacings from 1e-18
// to 1e18, within a factor of 1e9 of each other. Per label, under 2^32 voxels.
IMCL_API imcl_status imcl_distance(imcl_image *mask, imcl_image *distances, imcl_image *nearest,
                                   const imcl_distance_params *params);

// One pass of the transform, for a volume that is spread over machines. Each voxel gets the least,
// over its line along `axis`, of a voxel's value plus the square of the way there. From 0 at the
// sites and infinity elsewhere, a pass along each axis in any order gives the squared distances.
//
// squares  one channel of f32 or f64, in the square of the spacing's unit; none negative or NaN
// output   the same type and sizes; it may overlap `squares`
//
// Limits: 2^17 along `axis`, and those of imcl_distance.
IMCL_API imcl_status imcl_distance_pass(imcl_image *squares, int axis, imcl_image *output);

#endif
