// The flood behind the watershed and the local maxima: see cl/flood/field.cl. It needs an open
// call.
#ifndef IMCL_OPS_FLOOD_FLOOD_H
#define IMCL_OPS_FLOOD_FLOOD_H

#include "ops/masks/masks.h"

typedef struct imcl_flood {
    imcl_image *relief, *mask;
    imcl_image *seeds; // without them, water starts at every voxel, `depth` over it
    double depth;
    bool descends; // from the highest values
    int reach;

    imcl_image *heights, *levels,
        *steps; // packed u32; the first only if the levels had to be found
} imcl_flood;

imcl_status imcl_flood_check(const char *operation, const imcl_flood *flood);
// Without seeds, the steps only tell which voxels the water reaches from a lower level.
imcl_status imcl_flood_run(imcl_flood *flood);
// Overwrites the heights with each voxel's source: see cl/flood/sources.cl.
imcl_status imcl_flood_find_sources(const imcl_flood *flood);
// Releases its images, and ends the call.
imcl_status imcl_flood_end(const imcl_flood *flood, imcl_status status);

#endif
