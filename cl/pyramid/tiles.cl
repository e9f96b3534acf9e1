// Deals an image's blocks out in tiles of TILE_BLOCKS, so that a group's reads share their borders.
#ifndef IMCL_PYRAMID_TILES_CL
#define IMCL_PYRAMID_TILES_CL

#include "imcl/pyramid/span.cl"

typedef struct {
    int2 size, block; // in pixels
    int width_bits;   // of a tile, in blocks
    uint across, count;
} tiling;

IMCL_INLINE tiling tile_blocks(int2 size, int block_height, int width_bits) {
    const int2 block = (int2)(SPAN, block_height), last = (size - 1) / block;
    const uint across = (last.x >> width_bits) + 1;
    return (tiling){size, block, width_bits, across,
                    across * (((uint)last.y << width_bits) / TILE_BLOCKS + 1)};
}

// Finds a block's first pixel, and whether it is inside.
IMCL_INLINE bool find_block(tiling tiles, uint tile, uint slot, int2 *at) {
    const uint row = tile / tiles.across, column = tile - row * tiles.across;
    const int bits = tiles.width_bits;
    *at = tiles.block *
          (int2)((column << bits) + (slot & ((1 << bits) - 1)), (row * TILE_BLOCKS + slot) >> bits);
    return at->x < tiles.size.x && at->y < tiles.size.y;
}

// Sets `at` to each block of this item. The groups along axis 0 share the tiles.
#define FOR_TILED_BLOCKS(at, tiles)                                                                \
    for (uint tile = get_group_id(0); tile < tiles.count; tile += get_num_groups(0))               \
        for (uint nth = 0; nth < TILE_BLOCKS / GROUP; nth++)                                       \
            if (find_block(tiles, tile, nth * GROUP + get_local_id(0), &at))

#endif
