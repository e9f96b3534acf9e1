// Masks from other masks. A background is 1 where its mask is 0.
#include "imcl/common/block.cl"

DEFINE_BLOCK_READER(read_bytes, uchar, uchar)
DEFINE_BLOCK_READER(read_labels, uint, uint)

// `marks` has a byte for each of the background's pieces, from label 1 on. None is OUTSIDE yet.
#define OUTSIDE 2

// An item has a voxel of each face. An axis of one voxel has none, but a single voxel is an edge.
kernel void mark_outside(IMCL_IMAGE(labelled), global uchar *marks) {
    const imcl_image pieces = IMCL_OPEN(labelled);
    const bool is_single = all(size_of(&pieces) == 1);
#pragma unroll 1
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2;
        const uint3 size = size_of(&pieces);
        const int3 is_across = (int3)(0, 1, 2) == axis;
        const uint3 extent = select(size, (uint3)1, is_across);
        const uint3 on_face = place_in(get_global_id(0), extent.x, extent.y);
        if (on_face.z >= extent.z || (all(extent == size) && !is_single))
            continue;
        const uint3 at = select(on_face, (size - 1) * (uint)(face % 2), is_across);
        const uint label = IMCL_PIXEL(uint, pieces, at.x, at.y, at.z);
        // Most voxels leave it to the one before them, since stores to one byte wait in line.
        const uint3 before = at - (on_face.x ? (uint3)(1, 0, 0) : (uint3)(0, on_face.y > 0, 0));
        if (label &&
            (all(before == at) || label != IMCL_PIXEL(uint, pieces, before.x, before.y, before.z)))
            marks[label - 1] = OUTSIDE;
    }
}

// This and the next have one block for each item.
kernel void add_holes(IMCL_IMAGE(labelled), global const uchar *marks, IMCL_IMAGE(output)) {
    const imcl_image pieces = IMCL_OPEN(labelled), filled = IMCL_OPEN(output);
    const uint3 origin = flat_block_origin(&pieces, get_global_id(0));
    if (origin.z >= pieces.size[2])
        return;
    uchar voxels[BLOCK];
    uint labels[BLOCK];
    read_labels(&pieces, origin, labels);
    FOR_VOXELS (i) {
        voxels[i] = !labels[i] | (marks[sub_sat(labels[i], 1u)] != OUTSIDE);
    }
    write_block(&filled, origin, voxels);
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
