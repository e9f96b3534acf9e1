// Growing, shrinking and filling masks and labels. The cost does not depend on the radius.
#ifndef IMCL_MORPHOLOGY_H
#define IMCL_MORPHOLOGY_H

#include "imcl/label.h"

typedef enum imcl_morphology_kind {
    IMCL_DILATION, // adds the voxels within the radius of the mask
    IMCL_EROSION,  // removes those within the radius of a zero voxel; the image's edge erodes
                   // nothing
    IMCL_OPENING,  // erodes, then dilates
    IMCL_CLOSING,  // dilates, then erodes
} imcl_morphology_kind;

typedef struct imcl_morphology_params {
    size_t struct_size;
    imcl_morphology_kind kind;
    double radius; // in the units of the input's spacing, and taken a millionth larger
} imcl_morphology_params;

#define IMCL_MORPHOLOGY_DEFAULTS                                                                   \
    { sizeof(imcl_morphology_params), IMCL_DILATION, 1 }

// Morphology with a Euclidean ball.
//
// mask    one channel of any type, whose non-zero voxels count
// result  one channel of u8, which gets 0 and 1; it may overlap the mask
//
// The limits are those of imcl_distance, and that no voxel is within a radius from more than 1e19
// away.
IMCL_API imcl_status imcl_morphology(imcl_image *mask, imcl_image *result,
                                     const imcl_morphology_params *params);

typedef struct imcl_grow_params {
    size_t struct_size;
    double distance; // as the radius above; it may be infinite
} imcl_grow_params;

#define IMCL_GROW_DEFAULTS                                                                         \
    { sizeof(imcl_grow_params), 1 }

// Gives each zero voxel the label of the nearest other one, if that is within the distance.
// Ties break as in imcl_distance, whose limits apply.
//
// labels  one channel of any type
// grown   one channel of the same type; it may overlap the labels
IMCL_API imcl_status imcl_grow_labels(imcl_image *labels, imcl_image *grown,
                                      const imcl_grow_params *params);

typedef struct imcl_fill_params {
    size_t struct_size;
    int connectivity; // of the background, as for imcl_label
} imcl_fill_params;

#define IMCL_FILL_DEFAULTS                                                                         \
    { sizeof(imcl_fill_params), IMCL_FACES }

// Adds to a mask the zero voxels that no path of zero voxels joins to the image's edge. An axis of
// one voxel has no edge. The images are as for imcl_morphology.
//
// Limits: under 2^32 voxels, and 2^31 along an axis.
IMCL_API imcl_status imcl_fill_holes(imcl_image *mask, imcl_image *filled,
                                     const imcl_fill_params *params);

#endif
