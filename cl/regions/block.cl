// The labels of a block. A group has a patch of PATCH_X by PATCH_Y by PATCH_Z blocks.
#ifndef IMCL_REGIONS_BLOCK_CL
#define IMCL_REGIONS_BLOCK_CL

#include "imcl/common/block.cl"

#define PATCH_SIZE ((uint3)(PATCH_X, PATCH_Y, PATCH_Z))
#define OPEN(name) IMCL_OPEN_AXES(name, AXIS_X, AXIS_Y, AXIS_Z)
#define FOR_OWN_BLOCKS(block)                                                                      \
    for (uint block = get_local_id(0); block < PATCH_X * PATCH_Y * PATCH_Z;                        \
         block += get_local_size(0))

IMCL_INLINE uint3 block_origin(const imcl_image *image, uint block) {
    return group_origin(size_of(image), PATCH_SIZE * BLOCK_SIZE) +
           place_in(block, PATCH_X, PATCH_Y) * BLOCK_SIZE;
}

DEFINE_BLOCK_READER(read_keys, LABEL, KEY)

typedef IMCL_JOIN(KEY, 4) key_quad;

IMCL_INLINE KEY greatest_key(const KEY keys[BLOCK]) {
    key_quad greatest = 0;
    FOR_QUADS (i)
        greatest = max(greatest, QUAD_AT(KEY, keys + i));
    return max(max(greatest.x, greatest.z), max(greatest.y, greatest.w));
}

// The greatest key under `key`, or 0. For keys that are not under it, the difference wraps around.
IMCL_INLINE KEY next_key(const KEY keys[BLOCK], KEY key) {
    key_quad gaps = key - 1;
    FOR_QUADS (i)
        gaps = min(gaps, key - 1 - QUAD_AT(KEY, keys + i));
    return key - 1 - min(min(gaps.x, gaps.z), min(gaps.y, gaps.w));
}

// The voxels that have `key`, as bits.
IMCL_INLINE uint members_of(const KEY keys[BLOCK], KEY key) {
    uint4 members = 0;
    FOR_QUADS (i)
        members |=
            convert_int4(QUAD_AT(KEY, keys + i) == key) ? (uint4)(1, 2, 4, 8) << i : (uint4)0;
    return members.x | members.y | members.z | members.w;
}

#endif
