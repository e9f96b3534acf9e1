// Programs as the driver's binaries, in the context's disk cache. A failure here costs only time.
#ifndef IMCL_RUNTIME_BINARY_H
#define IMCL_RUNTIME_BINARY_H

#include "runtime/context.h"
#include "runtime/file_lock.h"

// A text with all that a binary depends on, or NULL. The caller frees it.
char *imcl_binary_key(const imcl_context *context, const char *source, const char *options);

// Hold it from loading to saving. PoCL reads and writes a binary in a folder of its own, unguarded.
void imcl_binary_lock(const imcl_context *context, const char *key, imcl_file_lock *lock);

// The built program, or NULL.
cl_program imcl_binary_load(const imcl_context *context, const char *key, const char *options);
void imcl_binary_save(const imcl_context *context, const char *key, cl_program program);

#endif
