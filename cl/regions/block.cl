// An item reads a block of QUADS times four voxels: one under another or, if IS_FLAT, side by side.
// A group has a patch of PATCH_X by PATCH_Y by PATCH_Z blocks.
#ifndef IMCL_REGIONS_BLOCK_CL
#define IMCL_REGIONS_BLOCK_CL

#include "imcl/common/place.cl"

#define BLOCK (4 * QUADS)
#define BLOCK_X (IS_FLAT ? BLOCK : 4)
#define BLOCK_SIZE ((uint3)(BLOCK_X, BLOCK / BLOCK_X, 1))
#define PATCH_SIZE ((uint3)(PATCH_X, PATCH_Y, PATCH_Z))
#define OPEN(name) IMCL_OPEN_AXES(name, AXIS_X, AXIS_Y, AXIS_Z)
#define FOR_OWN_BLOCKS(block)                                                                      \
    for (uint block = get_local_id(0); block < PATCH_X * PATCH_Y * PATCH_Z;                        \
         block += get_local_size(0))
#define FOR_VOXELS(i) _Pragma("unroll") for (int i = 0; i < BLOCK; i++)

IMCL_INLINE uint3 size_of(const imcl_image *image) {
    return (uint3)(image->size[0], image->size[1], image->size[2]);
}

IMCL_INLINE uint3 block_origin(const imcl_image *image, uint block) {
    return group_origin(size_of(image), PATCH_SIZE * BLOCK_SIZE) +
           place_in(block, PATCH_X, PATCH_Y) * BLOCK_SIZE;
}

IMCL_INLINE uint3 place_in_block(uint voxel) {
    return (uint3)(voxel % BLOCK_X, voxel / BLOCK_X, 0);
}

IMCL_INLINE global uchar *voxel_of_block(const imcl_image *image, uint3 origin, uint voxel) {
    return IMCL_ADDRESS(*image, origin.x, origin.y, origin.z) + voxel % BLOCK_X * image->stride[0] +
           voxel / BLOCK_X * image->stride[1];
}

// Whether the block lies inside the image, and its quads can be moved as vectors.
IMCL_INLINE bool has_whole_quads(const imcl_image *image, uint3 origin, int bytes) {
    const uint strides = (IS_FLAT ? 0 : image->stride[1]) | (image->stride[0] != bytes);
    const uint offsets = (size_t)voxel_of_block(image, origin, 0) | strides;
    return is_within(origin + BLOCK_SIZE - 1, size_of(image)) && offsets % (4 * bytes) == 0;
}

// Voxels outside the image read as zero.
#define DEFINE_BLOCK_READER(name, type, wide_type)                                                 \
    IMCL_INLINE void name(const imcl_image *image, uint3 origin, wide_type voxels[BLOCK]) {        \
        if (has_whole_quads(image, origin, sizeof(type))) {                                        \
            _Pragma("unroll") for (int i = 0; i < BLOCK; i += 4) {                                 \
                const IMCL_JOIN(type, 4) quad =                                                    \
                    *(global const IMCL_JOIN(type, 4) *)voxel_of_block(image, origin, i);          \
                voxels[i] = quad.x;                                                                \
                voxels[i + 1] = quad.y;                                                            \
                voxels[i + 2] = quad.z;                                                            \
                voxels[i + 3] = quad.w;                                                            \
            }                                                                                      \
            return;                                                                                \
        }                                                                                          \
        FOR_VOXELS (i) {                                                                           \
            const uint3 at = origin + place_in_block(i);                                           \
            voxels[i] =                                                                            \
                is_within(at, size_of(image)) ? IMCL_PIXEL(type, *image, at.x, at.y, at.z) : 0;    \
        }                                                                                          \
    }

DEFINE_BLOCK_READER(read_keys, LABEL, KEY)

IMCL_INLINE KEY greatest_key(const KEY keys[BLOCK]) {
    KEY greatest = 0;
    FOR_VOXELS (i) {
        greatest = max(greatest, keys[i]);
    }
    return greatest;
}

// The greatest key under `key`, or 0. For keys that are not under it, the difference wraps around.
IMCL_INLINE KEY next_key(const KEY keys[BLOCK], KEY key) {
    KEY gap = key - 1;
    FOR_VOXELS (i) {
        gap = min(gap, key - 1 - keys[i]);
    }
    return key - 1 - gap;
}

// The voxels that have `key`, as bits.
IMCL_INLINE uint members_of(const KEY keys[BLOCK], KEY key) {
    uint members = 0;
    FOR_VOXELS (i) {
        members |= keys[i] == key ? 1u << i : 0;
    }
    return members;
}

#endif
