// The labels of a block. A group has a patch of blocks. The bytes of `patch` hold the logarithms of
// its sides and its count.
#ifndef IMCL_REGIONS_BLOCK_CL
#define IMCL_REGIONS_BLOCK_CL

#include "imcl/common/block.cl"

#define OPEN(name) IMCL_OPEN_AXES(name, AXIS_X, AXIS_Y, AXIS_Z)
// A GPU gets it as PATCH too, to spare registers. A CPU would build a program for each image size.
#define KNOWN(patch) (PATCH ? PATCH : (patch))
#define FOR_OWN_BLOCKS(block, patch)                                                               \
    for (uint block = get_local_id(0); block < 1u << (KNOWN(patch) >> 24);                         \
         block += get_local_size(0))

IMCL_INLINE uint3 block_origin(const imcl_image *image, uint patch, uint block) {
    const uint3 bits = (uint3)KNOWN(patch) >> (uint3)(0, 8, 16) & 31;
    const uint row = block >> bits.x, z = row >> bits.y;
    return group_origin(size_of(image), BLOCK_SIZE << bits) +
           (uint3)(block - (row << bits.x), row - (z << bits.y), z) * BLOCK_SIZE;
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

// The voxels that have `key`, as bits.
IMCL_INLINE uint members_of(const KEY keys[BLOCK], KEY key) {
    PART(uint) members = 0;
    FOR_PARTS (i)
        members |= PART(convert_int)(PART_AT(KEY, keys + i) == key) ? PART_BITS << i : 0;
    return FOLD_PART(EITHER, members);
}

#endif
