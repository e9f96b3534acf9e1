// A few uints that kernels write for the host, in memory that is quick for it to read.
#ifndef IMCL_RUNTIME_MAILBOX_H
#define IMCL_RUNTIME_MAILBOX_H

#include "runtime/context.h"

// The same are in cl/common/mailbox.cl.
enum { IMCL_MAIL_FAULT, IMCL_MAIL_COUNT, IMCL_MAIL_WORDS };

imcl_status imcl_mailbox(imcl_context *context, cl_mem *mailbox);

// Waits for the count. While a call only prepares, it is 0.
imcl_status imcl_mailbox_count(imcl_context *context, uint64_t *count);

// Kernels set the fault to 1 for a value that is not finite, so that their operation need not wait
// to find out. After their launch, this has the next wait for results look at it. `message` must
// last.
void imcl_mailbox_watch(imcl_context *context, const char *message);

// If the fault is being watched, this waits, clears it, and fails if it was set.
imcl_status imcl_mailbox_check(imcl_context *context);

#endif
