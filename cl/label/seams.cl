// Unites the tiles. Each item has a word on the low face of a tile: first those on the faces across
// x, then y, then z. A union here is a long wait for memory, so SHARES items split a word that can
// have many contacts.
#include "imcl/label/tiles.cl"

// The axis that the item's face is across, or 0 past the last.
IMCL_INLINE int find_seam(word_grid grid, uint item, uint3 *place, uint *share) {
    const uint3 size = size_of(grid), faces = count_tiles(size, TILE_SIZE) - 1;
#pragma unroll
    for (int axis = 0; axis < AXES; axis++) {
        const int3 is_across = (int3)(0, 1, 2) == axis;
        const uint3 extent = select(size, faces, is_across);
        const uint shares = axis ? SHARES : 1, items = extent.x * extent.y * extent.z * shares;
        if (item < items) {
            const uint3 on_face = place_in(item / shares, extent.x, extent.y);
            *share = ~0u >> (WORD_BITS - WORD_BITS / shares)
                                << item % shares * (WORD_BITS / shares);
            *place = select(on_face, (on_face + 1) * TILE_SIZE, is_across);
            return 1 << axis;
        }
        item -= items;
    }
    return 0;
}

kernel void join_seams(IMCL_IMAGE(input), word_grid grid, global const stored_runs *runs,
                       global uint *parents, global word_mark *marks) {
    const imcl_image image = IMCL_OPEN_AXES(input, AXIS_X, AXIS_Y, AXIS_Z);
    uint3 place;
    uint share;
    const int seam = find_seam(grid, get_global_id(0), &place, &share);
    if (!seam)
        return;
    cube words = cube_in_image(&image, grid, place, runs);
    words.trees = (forest){false, grid.plane, 0, parents, marks};
    words.open_axes = axes_past_zero(place);
    words.seam = seam;
    words.share = share;
    words.is_joined_along_z = place.z % TILE_Z != 0;
    join_cube(&words);
}
