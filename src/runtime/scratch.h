#ifndef IMCL_RUNTIME_SCRATCH_H
#define IMCL_RUNTIME_SCRATCH_H

#include "runtime/context.h"

typedef struct imcl_scratch_block {
    struct imcl_scratch_block *next; // in rising size
    cl_mem buffer;                   // NULL if its bytes are only counted
    size_t capacity;
    size_t lent_bytes;
    int lent_to_depth; // 0 while idle
} imcl_scratch_block;

// Lends a block until the call at `depth` ends; the outermost call is at depth 1. It has no buffer
// if the call only measures, or if the borrower says that it `has_own_memory`.
imcl_status imcl_scratch_lend(imcl_context *context, size_t bytes, int depth, bool has_own_memory,
                              imcl_scratch_block **lent);
// Takes one back early.
void imcl_scratch_return(imcl_context *context, imcl_scratch_block *lent);
// Takes back what was lent to the call at `depth`.
void imcl_scratch_reclaim(imcl_context *context, int depth);

#endif
