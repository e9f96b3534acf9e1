// Masks from other masks, with one block for each item. A background is 1 where its mask is 0.
#include "imcl/common/block.cl"

DEFINE_BLOCK_READER(read_bytes, uchar, uchar)
DEFINE_BLOCK_READER(read_labels, uint, uint)

kernel void add_holes(IMCL_IMAGE(zeros), IMCL_IMAGE(labelled), IMCL_IMAGE(output)) {
    const imcl_image background = IMCL_OPEN(zeros), holes = IMCL_OPEN(labelled),
                     filled = IMCL_OPEN(output);
    const uint3 origin = flat_block_origin(&background, get_global_id(0));
    if (origin.z >= background.size[2])
        return;
    uchar marks[BLOCK];
    uint labels[BLOCK];
    read_bytes(&background, origin, marks);
    read_labels(&holes, origin, labels);
    FOR_VOXELS (i) {
        marks[i] = !marks[i] || labels[i];
    }
    write_block(&filled, origin, marks);
}

// As bits. All that is outside the image is background.
IMCL_INLINE uint background_of_block(const imcl_image *background, uint3 origin) {
    if (!is_within(origin, size_of(background)))
        return ~0u;
    uchar marks[BLOCK];
    uint bits = ~0u << min(size_of(background).x - origin.x, (uint)BLOCK);
    read_bytes(background, origin, marks);
    FOR_VOXELS (i) {
        bits |= (uint)marks[i] << i;
    }
    return bits;
}

IMCL_INLINE uint background_at(const imcl_image *background, uint x, uint3 row) {
    return x >= size_of(background).x || IMCL_PIXEL(uchar, *background, x, row.y, row.z);
}

kernel void mark_surface(IMCL_IMAGE(zeros), IMCL_IMAGE(output)) {
    const imcl_image background = IMCL_OPEN(zeros), surface = IMCL_OPEN(output);
    const uint3 origin = flat_block_origin(&background, get_global_id(0)),
                size = size_of(&background);
    if (origin.z >= size.z)
        return;
    const uint own = background_of_block(&background, origin);
    uint beside = all(size == 1) ? 1 : 0;
    if (~own && size.x > 1)
        beside |= own << 1 | (own & ~(1u << BLOCK)) >> 1 |
                  background_at(&background, origin.x - 1, origin) |
                  background_at(&background, origin.x + BLOCK, origin) << (BLOCK - 1);
#pragma unroll 1
    for (int face = 0; ~own && face < 4; face++) {
        const uint step = face % 2 ? 1 : -1;
        if (face < 2 ? size.y > 1 : size.z > 1)
            beside |= background_of_block(
                &background, origin + (face < 2 ? (uint3)(0, step, 0) : (uint3)(0, 0, step)));
    }
    uchar marks[BLOCK];
    FOR_VOXELS (i) {
        marks[i] = (beside & ~own) >> i & 1;
    }
    write_block(&surface, origin, marks);
}
