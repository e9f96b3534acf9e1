#ifndef IMCL_RUNTIME_PROGRAM_H
#define IMCL_RUNTIME_PROGRAM_H

#include "imcl/kernel.h"
#include "runtime/context.h"

typedef struct imcl_built_kernel {
    struct imcl_built_kernel *next;
    cl_kernel handle;
    cl_uint parameter_count;
    char *name;
    // The latest shape of its groups, and a bit for each power of two that their grids have
    // reached.
    size_t launched_shape[3];
    uint64_t launched_sizes;
} imcl_built_kernel;

// Finds the kernel in the context's cache, or builds it. The context must be locked.
imcl_status imcl_program_kernel(imcl_context *context, const imcl_kernel *kernel,
                                imcl_built_kernel **built);

void imcl_programs_release(struct imcl_program *programs);

#endif
