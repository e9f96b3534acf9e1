#ifndef IMCL_RUNTIME_SCRATCH_H
#define IMCL_RUNTIME_SCRATCH_H

#include "runtime/context.h"

// Lends a buffer until the call at `depth` ends; the outermost call is at depth 1.
imcl_status imcl_scratch_until(imcl_context *context, size_t bytes, int depth, cl_mem *buffer);
// Takes back what was lent to the call at `depth`.
void imcl_scratch_reclaim(imcl_context *context, int depth);

#endif
