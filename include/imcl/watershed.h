// Flooding an image as a relief: its peaks, and the basins around seeds.
//
// Both calls wait, and give the same result on every device. Their time grows with the longest way
// that the water must take.
//
// relief  one channel of up to 32 bits. A NaN counts as outside the mask.
// mask    one channel of any type, whose non-zero voxels take part; or NULL for all
//
// Limits: under 2^32 voxels, and 2^31 along an axis.
#ifndef IMCL_WATERSHED_H
#define IMCL_WATERSHED_H

#include "imcl/label.h"

typedef struct imcl_maxima_params {
    size_t struct_size;
    int connectivity;  // as for imcl_label
    double prominence; // in the relief's units
    bool invert;       // find the minima
} imcl_maxima_params;

#define IMCL_MAXIMA_DEFAULTS                                                                       \
    { sizeof(imcl_maxima_params), IMCL_ALL_NEIGHBOURS, 0, false }

// Marks each peak from which every way to a higher voxel falls by more than the prominence, with
// the voxels around it that lie within the prominence of it. With a prominence of 0 these are the
// voxels and plateaus that have no higher neighbour.
//
// maxima  one channel of u8, which gets 0 and 1; it may overlap the inputs
IMCL_API imcl_status imcl_local_maxima(imcl_image *relief, imcl_image *mask, imcl_image *maxima,
                                       const imcl_maxima_params *params);

typedef struct imcl_watershed_params {
    size_t struct_size;
    int connectivity; // as for imcl_label
    bool invert;      // flood from the highest values down, as suits a distance map
} imcl_watershed_params;

#define IMCL_WATERSHED_DEFAULTS                                                                    \
    { sizeof(imcl_watershed_params), IMCL_FACES, false }

// Gives each voxel the label of the seed whose rising water reaches it first, or 0 if none does.
// On a plateau the water takes one step at a time. Of neighbours that it reaches together, the
// first in raster order passes on its label.
//
// seeds   one channel of any integer type, with 0 where there is none
// labels  one channel of the same type; it may overlap the inputs
IMCL_API imcl_status imcl_watershed(imcl_image *relief, imcl_image *seeds, imcl_image *mask,
                                    imcl_image *labels, const imcl_watershed_params *params);

#endif
