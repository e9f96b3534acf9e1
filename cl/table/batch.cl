// Pixels in raster order, BATCH to an item, so that their reads are under way together.
// With IS_LINE, every image's pixels are evenly spaced in memory.
#ifndef IMCL_TABLE_BATCH_CL
#define IMCL_TABLE_BATCH_CL

#include "imcl/common/convert.cl"
#include "imcl/common/loops.cl"
#include "imcl/common/place.cl"

// A CPU's item is a group by itself, with a long batch. Its compiler makes vectors of the simple
// steps, so each has a loop of its own. Those that read a table are quicker ONE_BY_ONE.
#if GROUP == 1
#define FOR_BATCH(nth) for (int nth = 0; nth < BATCH; nth++)
#define ONE_BY_ONE(nth) NO_VECTORS FOR_BATCH (nth)
#else
#define FOR_BATCH(nth) UNROLLED (nth, BATCH)
#define ONE_BY_ONE FOR_BATCH
#endif

// A group has BATCH times GROUP pixels.
IMCL_INLINE INDEX batch_pixel(int nth) {
    return ((INDEX)get_group_id(0) * BATCH + nth) * GROUP + (INDEX)get_local_id(0);
}

IMCL_INLINE INDEX count_pixels(const imcl_image *image) {
    return (INDEX)image->size[0] * (INDEX)image->size[1] * (INDEX)image->size[2];
}

// Where an item is in an image, as it goes through its batch. It starts as zeros.
typedef struct {
    global uchar *address;
    long left_in_row;
} cursor;

// A lone item's pixels follow each other, so only a new row takes divisions.
IMCL_INLINE global uchar *move_to(cursor *own, const imcl_image *image, INDEX pixel) {
    if (IS_LINE)
        return image->origin + pixel * image->stride[0];
    if (GROUP == 1 && own->left_in_row-- > 0)
        return own->address += image->stride[0];
    const ulong3 at = place_of_pixel(image, pixel);
    own->left_in_row = image->size[0] - 1 - at.x;
    return own->address = IMCL_ADDRESS(*image, at.x, at.y, at.z);
}

// With IS_LINE the channels are side by side too.
#define SAMPLE_OF(type, image, address, channel)                                                   \
    (*(global type *)((address) + (channel) * (IS_LINE ? sizeof(type) : (image)->channel_stride)))

#endif
