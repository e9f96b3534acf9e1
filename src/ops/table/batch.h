// The host's side of cl/table/batch.cl.
#ifndef IMCL_OPS_TABLE_BATCH_H
#define IMCL_OPS_TABLE_BATCH_H

#include "ops/defines.h"
#include "ops/tuning.h"

typedef struct imcl_batches {
    imcl_defines defines;
    int group, pixels; // of a group
} imcl_batches;

// For a kernel that walks these two images, of one size.
imcl_batches imcl_plan_batches(const imcl_image *output, const imcl_image *other, int batch);

imcl_status imcl_launch_batches(imcl_image *output, const imcl_batches *batches,
                                const imcl_kernel *kernel, const imcl_arg *args, size_t arg_count);

#endif
