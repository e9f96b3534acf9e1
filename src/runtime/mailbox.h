// A small buffer that kernels write for the host, in memory that is quick for it to read. Results
// start at its first byte, and imcl_fetch gets them. Its last word is the fault. It does not count
// against the limit on device memory.
#ifndef IMCL_RUNTIME_MAILBOX_H
#define IMCL_RUNTIME_MAILBOX_H

#include "runtime/context.h"

// For results: up to MAIL_FAULT in cl/common/mailbox.cl.
enum { IMCL_MAILBOX_BYTES = 8192 * sizeof(cl_uint) };

// Fetch what one use has left before the next.
imcl_status imcl_mailbox(imcl_context *context, cl_mem *mailbox);
// The mailbox if so many bytes of results fit, and else scratch memory.
imcl_status imcl_mailbox_or_scratch(imcl_context *context, size_t bytes, cl_mem *buffer);

// Kernels set the fault to 1 for a value that is not finite, so that their operation need not wait
// to find out. After their launch, this has the next wait for results look at it. `message` must
// last.
void imcl_mailbox_watch(imcl_context *context, const char *message);

// If the fault is being watched, this waits, clears it, and fails if it was set.
imcl_status imcl_mailbox_check(imcl_context *context);

#endif
