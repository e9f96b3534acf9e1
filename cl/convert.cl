// Converts pixels of type INPUT to type OUTPUT, one pixel for each item, in raster order.
// INDEX is an unsigned type that can count the items.
#include "imcl/common/convert.cl"

kernel void convert_pixels(IMCL_IMAGE(input), IMCL_IMAGE(output)) {
    const imcl_image from = IMCL_OPEN(input), to = IMCL_OPEN(output);
    const INDEX pixel = get_global_id(0), width = from.size[0], height = from.size[1];
    const INDEX row = pixel / width, x = pixel - row * width;
    const INDEX z = row / height, y = row - z * height;
    if (z >= from.size[2])
        return;
    for (int channel = 0; channel < from.channels; channel++) {
        const INPUT value = IMCL_CHANNEL(INPUT, from, x, y, z, channel);
        IMCL_CHANNEL(OUTPUT, to, x, y, z, channel) = IMCL_CONVERT(OUTPUT, value);
    }
}
