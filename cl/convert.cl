// Converts pixels of type INPUT to type OUTPUT, one pixel for each item, in raster order.
#include "imcl/common/convert.cl"
#include "imcl/common/place.cl"

kernel void convert_pixels(IMCL_IMAGE(input), IMCL_IMAGE(output)) {
    const imcl_image from = IMCL_OPEN(input), to = IMCL_OPEN(output);
    const ulong3 at = own_pixel(&from);
    if (at.z >= from.size[2])
        return;
    for (int channel = 0; channel < from.channels; channel++) {
        const INPUT value = IMCL_CHANNEL(INPUT, from, at.x, at.y, at.z, channel);
        IMCL_CHANNEL(OUTPUT, to, at.x, at.y, at.z, channel) = IMCL_CONVERT(OUTPUT, value);
    }
}
