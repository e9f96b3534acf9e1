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

IMCL_INLINE KEY greatest_key(const KEY keys[BLOCK]) {
    PART(KEY) greatest = 0;
    FOR_PARTS (i)
        greatest = max(greatest, PART_AT(KEY, keys + i));
    return FOLD_PART(max, greatest);
}

// The greatest key under `key`, or 0. For keys that are not under it, the difference wraps around.
IMCL_INLINE KEY next_key(const KEY keys[BLOCK], KEY key) {
    PART(KEY) gap = key - 1;
    FOR_PARTS (i)
        gap = min(gap, key - 1 - PART_AT(KEY, keys + i));
    return key - 1 - FOLD_PART(min, gap);
}

#define EITHER(a, b) ((a) | (b))

// The voxels that have `key`, as bits.
IMCL_INLINE uint members_of(const KEY keys[BLOCK], KEY key) {
    PART(uint) members = 0;
    FOR_PARTS (i)
        members |= PART(convert_int)(PART_AT(KEY, keys + i) == key) ? PART_BITS << i : 0;
    return FOLD_PART(EITHER, members);
}

#endif
