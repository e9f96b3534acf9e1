// Each item turns a block of one image's samples into those of another, whatever their strides.
// The host has ordered and merged the axes: see src/ops/walk.c.
#ifndef IMCL_COMMON_WALK_CL
#define IMCL_COMMON_WALK_CL

#define IS_FLAT 1
#include "imcl/common/block.cl"

typedef struct {
    long size, stride[2]; // in the input, and in the output
} walk_axis;

typedef struct {
    long offset[2];
    walk_axis row;      // of samples, which is cut into blocks
    walk_axis items[4]; // the fastest first
    long row_axis;      // the one of those that counts the row's blocks: 0 or 1
} walk;

#define WALK global uchar *input, global uchar *output, const walk way
#define BLOCK_ORIGIN ((uint3)(0, 0, 0))

// Gives the item's block as two images of their own. It is false past the last.
IMCL_INLINE bool open_block(global uchar *input, global uchar *output, const walk *way,
                            imcl_image *from, imcl_image *to) {
    input += way->offset[0];
    output += way->offset[1];
    INDEX rest = get_global_id(0), block = 0;
#pragma unroll
    for (int axis = 0; axis < 4; axis++) {
        const INDEX size = way->items[axis].size, above = rest < size ? 0 : rest / size;
        const INDEX index = rest - above * size;
        input += (long)index * way->items[axis].stride[0];
        output += (long)index * way->items[axis].stride[1];
        block = axis == way->row_axis ? index : block;
        if (!(rest = above))
            break;
    }
    const long count = min(way->row.size - (long)block * BLOCK, (long)BLOCK);
    *from = (imcl_image){input, {way->row.stride[0], 0, 0}, 0, {count, 1, 1}, 1};
    *to = (imcl_image){output, {way->row.stride[1], 0, 0}, 0, {count, 1, 1}, 1};
    return !rest;
}

#endif
