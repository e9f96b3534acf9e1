// The scheduler: it runs an operation in one piece if that fits the device, and else in sweeps.
#ifndef IMCL_RUNTIME_SLABS_H
#define IMCL_RUNTIME_SLABS_H

#include "runtime/sweep.h"

typedef struct imcl_divisible {
    imcl_operands images;
    void *job;
    imcl_slab_step *whole;
    // Runs the sweeps; NULL for one of `whole`. Its outputs overlap no input. It runs first in a
    // call that only measures, and may have to start again.
    imcl_status (*in_slabs)(void *job, const imcl_operands *images);
} imcl_divisible;

// For an open operation whose arguments are checked.
imcl_status imcl_schedule(const imcl_divisible *operation);

// A host image with the sizes and the order in memory of `model`, until `in_slabs` returns.
imcl_status imcl_slabs_borrow(const imcl_image *model, imcl_type type, int channels,
                              imcl_image **image);

// For sweep.c. The second runs one slab, reports the progress, and fails if the caller cancels.
bool imcl_slab_fits(const imcl_context *context, int64_t pixels, const imcl_needs *needs);
imcl_status imcl_slab_run(imcl_context *context, int64_t pixels,
                          imcl_status (*work)(const void *job), const void *job);

#endif
