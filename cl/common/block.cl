// An item moves a block of QUADS times four voxels: one under another or, if IS_FLAT, side by side.
#ifndef IMCL_COMMON_BLOCK_CL
#define IMCL_COMMON_BLOCK_CL

#include "imcl/common/memory.cl"
#include "imcl/common/place.cl"

#define BLOCK (4 * QUADS)
#define BLOCK_X (IS_FLAT ? BLOCK : 4)
#define BLOCK_SIZE ((uint3)(BLOCK_X, BLOCK / BLOCK_X, 1))
#define FOR_VOXELS(i) _Pragma("unroll") for (int i = 0; i < BLOCK; i++)
#define FOR_QUADS(i) _Pragma("unroll") for (int i = 0; i < BLOCK; i += 4)

// A part of a block's array is what fits one register: a quad on a CPU, and a voxel on a GPU.
// PART(uint) is then uint4 or uint.
#if IMCL_IS_CPU
#define FOR_PARTS FOR_QUADS
#define PART(name) IMCL_JOIN(name, 4)
#define PART_AT(type, voxels) UNALIGNED(private, PART(type), voxels)
#define FOLD_PART(how, part) how(how((part).x, (part).z), how((part).y, (part).w))
#define PART_BITS ((uint4)(1, 2, 4, 8))
#define QUAD_AT PART_AT
#define SET_QUAD(type, voxels, quad) (PART_AT(type, voxels) = PART(IMCL_JOIN(convert_, type))(quad))
#else
#define FOR_PARTS FOR_VOXELS
#define PART(name) name
#define PART_AT(type, voxels) (*(voxels))
#define FOLD_PART(how, part) (part)
#define PART_BITS 1u
#define QUAD_AT(type, voxels)                                                                      \
    (IMCL_JOIN(type, 4))((voxels)[0], (voxels)[1], (voxels)[2], (voxels)[3])
#define SET_QUAD(type, voxels, quad)                                                               \
    ((voxels)[0] = (quad).x, (voxels)[1] = (quad).y, (voxels)[2] = (quad).z, (voxels)[3] = (quad).w)
#endif

#define EITHER(a, b) ((a) | (b))

IMCL_INLINE uint3 size_of(const imcl_image *image) {
    return (uint3)(image->size[0], image->size[1], image->size[2]);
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
    const uint pitch = IS_FLAT || IMCL_IS_CPU ? 0 : image->stride[1];
    const uint strides = pitch | (image->stride[0] != bytes);
    const uint offsets = (IMCL_IS_CPU ? 0 : (size_t)voxel_of_block(image, origin, 0)) | strides;
    return is_within(origin + BLOCK_SIZE - 1, size_of(image)) && offsets % (4 * bytes) == 0;
}

// Voxels outside the image read as zero.
#define DEFINE_BLOCK_READER(name, type, wide_type)                                                 \
    IMCL_INLINE void name(const imcl_image *image, uint3 origin, wide_type voxels[BLOCK]) {        \
        if (has_whole_quads(image, origin, sizeof(type))) {                                        \
            FOR_QUADS (i) {                                                                        \
                const IMCL_JOIN(type, 4) quad =                                                    \
                    VECTOR_AT(IMCL_JOIN(type, 4), voxel_of_block(image, origin, i));               \
                SET_QUAD(wide_type, voxels + i, quad);                                             \
            }                                                                                      \
            return;                                                                                \
        }                                                                                          \
        FOR_VOXELS (i) {                                                                           \
            const uint3 at = origin + place_in_block(i);                                           \
            voxels[i] =                                                                            \
                is_within(at, size_of(image)) ? IMCL_PIXEL(type, *image, at.x, at.y, at.z) : 0;    \
        }                                                                                          \
    }

#ifdef OUTPUT
IMCL_INLINE void write_block(const imcl_image *image, uint3 origin, const OUTPUT voxels[BLOCK]) {
    typedef IMCL_JOIN(OUTPUT, 4) quad;
    if (has_whole_quads(image, origin, sizeof(OUTPUT))) {
        FOR_QUADS (i)
            VECTOR_AT(quad, voxel_of_block(image, origin, i)) = QUAD_AT(OUTPUT, voxels + i);
        return;
    }
    FOR_VOXELS (i) {
        const uint3 at = origin + place_in_block(i);
        if (is_within(at, size_of(image)))
            IMCL_PIXEL(OUTPUT, *image, at.x, at.y, at.z) = voxels[i];
    }
}
#endif

#ifdef INDEX
// Of flat blocks in raster order. Past the last, z is outside.
IMCL_INLINE uint3 flat_block_origin(const imcl_image *image, INDEX block) {
    const INDEX across = (size_of(image).x + BLOCK - 1) / BLOCK, height = image->size[1];
    const INDEX row = block / across, z = row / height;
    return (uint3)((block - row * across) * BLOCK, row - z * height, z);
}
#endif

#endif
