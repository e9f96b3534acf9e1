#ifndef IMCL_RUNTIME_BUILD_H
#define IMCL_RUNTIME_BUILD_H

#include "imcl/kernel.h"
#include "runtime/context.h"

// Builds the kernel's program, from the disk cache if it is there. The defines are not NULL. The
// caller releases `*program` if it is set, also after a failure.
imcl_status imcl_build(imcl_context *context, const imcl_kernel *kernel, cl_program *program);

#endif
