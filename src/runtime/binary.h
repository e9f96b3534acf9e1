// Programs as the driver's binaries, in the context's disk cache. A failure here costs only time.
#ifndef IMCL_RUNTIME_BINARY_H
#define IMCL_RUNTIME_BINARY_H

#include "runtime/context.h"

// A text with all that a binary depends on, or NULL. The caller frees it.
char *imcl_binary_key(const imcl_context *context, const char *source, const char *options);

// The built program, or NULL.
cl_program imcl_binary_load(const imcl_context *context, const char *key, const char *options);
void imcl_binary_save(const imcl_context *context, const char *key, cl_program program);

#endif
