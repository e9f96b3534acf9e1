#ifndef IMCL_RUNTIME_TRANSFER_H
#define IMCL_RUNTIME_TRANSFER_H

#include "runtime/runs.h"

// Copies between host memory and a buffer, where the runs lie side by side, in queue order. All
// three wait until the copy is done. The NULL buffer of a call that only measures takes nothing.
imcl_status imcl_transfer(imcl_context *context, const imcl_runs *runs, imcl_direction direction,
                          cl_mem buffer, size_t offset);
imcl_status imcl_upload(imcl_context *context, const void *host, cl_mem buffer, size_t offset,
                        size_t bytes);
imcl_status imcl_download(imcl_context *context, cl_mem buffer, size_t offset, size_t bytes,
                          void *host);

// Downloads what kernels left at the start of a buffer. While a call only prepares, it gives zeros.
imcl_status imcl_fetch(imcl_context *context, cl_mem buffer, size_t bytes, void *host);
// The same, into new memory for a result. The caller frees it, also after a failure.
imcl_status imcl_fetch_new(imcl_context *context, cl_mem buffer, size_t bytes, void **host);

// Starts a copy between a buffer and memory that the library owns. `done` may be NULL; if it is
// set, release it, also after a failure.
imcl_status imcl_transfer_start(imcl_context *context, const void *host, imcl_direction direction,
                                cl_mem buffer, size_t offset, size_t bytes, cl_event *done);

// Waits, and maps part of a buffer.
imcl_status imcl_map_buffer(imcl_context *context, cl_mem buffer, cl_map_flags flags, size_t offset,
                            size_t bytes, void **host);
imcl_status imcl_unmap_buffer(imcl_context *context, cl_mem buffer, void *host);

imcl_status imcl_pinned_create(imcl_context *context, size_t bytes, imcl_pinned *pinned);
// It may never have been made.
void imcl_pinned_release(imcl_context *context, const imcl_pinned *pinned);

#endif
