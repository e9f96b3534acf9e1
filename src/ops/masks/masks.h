// What the operations on masks share. All of it needs an open call.
#ifndef IMCL_OPS_MASKS_MASKS_H
#define IMCL_OPS_MASKS_MASKS_H

#include "ops/check.h"
#include "ops/defines.h"
#include "ops/detach.h"
#include "ops/tuning.h"

// One channel, under 2^`voxel_bits` voxels, and at most 2^31 along an axis.
imcl_status imcl_check_mask_input(const char *operation, const imcl_image *input, int voxel_bits);
// One channel of u8, beside the input.
imcl_status imcl_check_mask_output(const char *operation, const imcl_image *output,
                                   const imcl_image *input);

// The flat blocks of cl/common/block.cl that cover an image, and their defines.
int64_t imcl_count_blocks(const imcl_image *image);
imcl_defines imcl_block_defines(const imcl_image *image, imcl_type output);

// Gives u8 `background` 1 where `input` is zero.
imcl_status imcl_mark_background(imcl_image *input, imcl_image *background);
// Launches a kernel of cl/masks/combine.cl, whose first argument is an image.
imcl_status imcl_combine_masks(const char *name, int64_t items, const imcl_arg *args,
                               size_t arg_count);

// The voxels that count for a histogram: those within a range of ranks, of at most 32 bits.
typedef struct imcl_counted {
    imcl_image *values;
    imcl_image *mask; // u8, or NULL for everywhere
    uint32_t lowest, highest;
} imcl_counted;

// These wait. The first narrows the range to the ranks that occur; with none, lowest ends up
// higher.
imcl_status imcl_narrow_to_present(imcl_counted *counted);
// A bin has 2^shift ranks; for a negative shift, an equal share of the values.
imcl_status imcl_count_bins(const imcl_counted *counted, int shift, uint32_t bins,
                            uint32_t *counts);
// Of those shares. It is 0 for a single value, and otherwise no finer than the kernel can tell.
double imcl_float_bin_width(const imcl_counted *counted, uint32_t bins);

#endif
