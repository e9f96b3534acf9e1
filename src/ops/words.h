// A few uints that kernels count in, for a call that is open. Kernels clear them and post them: a
// GPU is slow to turn from a kernel to a transfer, and back.
#ifndef IMCL_OPS_WORDS_H
#define IMCL_OPS_WORDS_H

#include "runtime/context.h"

imcl_status imcl_clear_words(imcl_context *context, cl_mem words, uint32_t count);
imcl_status imcl_borrow_zeros(imcl_context *context, uint32_t count, cl_mem *words);
// As imcl_fetch. It uses the mailbox.
imcl_status imcl_fetch_words(imcl_context *context, cl_mem words, uint32_t count, void *host);

#endif
