// Gives each voxel the LABEL at its nearest site, whose coordinates have the type SITE.
#include "imcl/common/place.cl"

kernel void take_nearest(IMCL_IMAGE(input), IMCL_IMAGE(distances), IMCL_IMAGE(nearest), float reach,
                         IMCL_IMAGE(output)) {
    const imcl_image labels = IMCL_OPEN(input), squares = IMCL_OPEN(distances);
    const imcl_image sites = IMCL_OPEN(nearest), grown = IMCL_OPEN(output);
    const ulong3 at = own_pixel(&labels);
    if (at.z >= labels.size[2])
        return;
    LABEL label = 0;
    if (IMCL_PIXEL(float, squares, at.x, at.y, at.z) <= reach) {
        long site[3];
#pragma unroll
        for (int axis = 0; axis < 3; axis++)
            site[axis] =
                axis < sites.channels ? IMCL_CHANNEL(SITE, sites, at.x, at.y, at.z, axis) : 0;
        label = IMCL_PIXEL(LABEL, labels, site[0], site[1], site[2]);
    }
    IMCL_PIXEL(LABEL, grown, at.x, at.y, at.z) = label;
}
