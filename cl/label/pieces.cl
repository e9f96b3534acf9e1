// Pieces are the components of one slab, numbered from 1. An item has one voxel.
#include "imcl/common/place.cl"

// Gives each piece the raster index of its first voxel, with the bits flipped, starting from zeros.
kernel void find_piece_firsts(IMCL_IMAGE(pieces), global uint *flipped) {
    const imcl_image image = IMCL_OPEN(pieces);
    const ulong3 at = own_pixel(&image);
    if (at.z >= image.size[2])
        return;
    const uint piece = IMCL_PIXEL(uint, image, at.x, at.y, at.z);
    if (piece && (at.x == 0 || piece != IMCL_PIXEL(uint, image, at.x - 1, at.y, at.z)) &&
        (at.y == 0 || piece != IMCL_PIXEL(uint, image, at.x, at.y - 1, at.z)))
        atomic_max(&flipped[piece - 1], ~(uint)get_global_id(0));
}

kernel void paint_pieces(IMCL_IMAGE(pieces), global const ulong *numbers, IMCL_IMAGE(labels)) {
    const imcl_image from = IMCL_OPEN(pieces), to = IMCL_OPEN(labels);
    const ulong3 at = own_pixel(&from);
    if (at.z >= from.size[2])
        return;
    const uint piece = IMCL_PIXEL(uint, from, at.x, at.y, at.z);
    IMCL_PIXEL(LABEL, to, at.x, at.y, at.z) = piece ? numbers[piece - 1] : 0;
}
