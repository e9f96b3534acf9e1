// Indices in raster order, as places along three axes.
#ifndef IMCL_COMMON_PLACE_CL
#define IMCL_COMMON_PLACE_CL

#include "imcl/common/image.cl"

IMCL_INLINE uint3 place_in(uint index, uint width, uint height) {
    const uint row = index / width, z = row / height;
    return (uint3)(index - row * width, row - z * height, z);
}

#ifdef INDEX
// INDEX is an unsigned type that can count the pixels. Past the last, z is outside.
IMCL_INLINE ulong3 place_of_pixel(const imcl_image *image, INDEX pixel) {
    const INDEX width = image->size[0], height = image->size[1];
    const INDEX row = pixel / width, z = row / height;
    return (ulong3)(pixel - row * width, row - z * height, z);
}

// The pixel that this item has, of a launch with one for each.
IMCL_INLINE ulong3 own_pixel(const imcl_image *image) {
    return place_of_pixel(image, get_global_id(0));
}
#endif

IMCL_INLINE bool is_within(uint3 place, uint3 size) {
    return place.x < size.x && place.y < size.y && place.z < size.z;
}

IMCL_INLINE uint3 count_tiles(uint3 size, uint3 tile) {
    return (size + tile - 1) / tile;
}

// The first place of the tile that this group has.
IMCL_INLINE uint3 group_origin(uint3 size, uint3 tile) {
    const uint3 tiles = count_tiles(size, tile);
    return place_in(get_group_id(0), tiles.x, tiles.y) * tile;
}

#endif
