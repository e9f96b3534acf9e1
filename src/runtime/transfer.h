#ifndef IMCL_RUNTIME_TRANSFER_H
#define IMCL_RUNTIME_TRANSFER_H

#include "runtime/context.h"

// Copies between host memory and a buffer, in queue order. Both wait until the copy is done.
imcl_status imcl_upload(imcl_context *context, const void *host, cl_mem buffer, size_t offset,
                        size_t bytes);
imcl_status imcl_download(imcl_context *context, cl_mem buffer, size_t offset, size_t bytes,
                          void *host);

// Downloads what kernels left at the start of a buffer. While a call only prepares, it gives zeros.
imcl_status imcl_fetch(imcl_context *context, cl_mem buffer, size_t bytes, void *host);
// The same, into new memory for a result. The caller frees it, also after a failure.
imcl_status imcl_fetch_new(imcl_context *context, cl_mem buffer, size_t bytes, void **host);

// Uploads without waiting, for memory that the library owns.
imcl_status imcl_upload_later(imcl_context *context, const void *host, cl_mem buffer, size_t bytes);

// Waits, and maps part of a buffer.
imcl_status imcl_map_buffer(imcl_context *context, cl_mem buffer, cl_map_flags flags, size_t offset,
                            size_t bytes, void **host);
imcl_status imcl_unmap_buffer(imcl_context *context, cl_mem buffer, void *host);

#endif
