// Moves bytes between the host and buffers.
#include "runtime/transfer.h"
#include "runtime/mailbox.h"

#include <string.h>

static imcl_status write_buffer(imcl_context *context, const void *host, cl_mem buffer,
                                size_t offset, size_t bytes, cl_bool wait) {
    IMCL_TRY(imcl_context_fence(context));
    IMCL_TRY(
        imcl_explain_memory(context, offset + bytes,
                            imcl_check_cl(clEnqueueWriteBuffer(context->queue, buffer, wait, offset,
                                                               bytes, host, 0, NULL, NULL),
                                          "copying %zu bytes to %s", bytes, context->device.name)));
    context->usage.uploaded_bytes += bytes;
    return imcl_context_fence(context);
}

imcl_status imcl_upload(imcl_context *context, const void *host, cl_mem buffer, size_t offset,
                        size_t bytes) {
    return write_buffer(context, host, buffer, offset, bytes, CL_TRUE);
}

imcl_status imcl_upload_later(imcl_context *context, const void *host, cl_mem buffer,
                              size_t bytes) {
    return write_buffer(context, host, buffer, 0, bytes, CL_FALSE);
}

imcl_status imcl_download(imcl_context *context, cl_mem buffer, size_t offset, size_t bytes,
                          void *host) {
    IMCL_TRY(imcl_context_fence(context));
    IMCL_TRY(imcl_explain_memory(
        context, offset + bytes,
        imcl_check_cl(clEnqueueReadBuffer(context->queue, buffer, CL_TRUE, offset, bytes, host, 0,
                                          NULL, NULL),
                      "copying %zu bytes from %s", bytes, context->device.name)));
    context->usage.downloaded_bytes += bytes;
    return IMCL_OK;
}

imcl_status imcl_fetch(imcl_context *context, cl_mem buffer, size_t bytes, void *host) {
    if (context->prepare_depth) {
        memset(host, 0, bytes);
        return IMCL_OK;
    }
    IMCL_TRY(imcl_mailbox_check(context));
    return imcl_download(context, buffer, 0, bytes, host);
}

imcl_status imcl_map_buffer(imcl_context *context, cl_mem buffer, cl_map_flags flags, size_t offset,
                            size_t bytes, void **host) {
    IMCL_TRY(imcl_context_fence(context));
    cl_int result = CL_SUCCESS;
    *host = clEnqueueMapBuffer(context->queue, buffer, CL_TRUE, flags, offset, bytes, 0, NULL, NULL,
                               &result);
    return imcl_explain_memory(
        context, offset + bytes,
        imcl_check_cl(result, "mapping %zu bytes of %s", bytes, context->device.name));
}

imcl_status imcl_unmap_buffer(imcl_context *context, cl_mem buffer, void *host) {
    // Nobody else could unmap it later, so it goes on after a failure, and gets a second try.
    const imcl_status fenced = imcl_context_fence(context);
    cl_int result = clEnqueueUnmapMemObject(context->queue, buffer, host, 0, NULL, NULL);
    if (result != CL_SUCCESS)
        result = clEnqueueUnmapMemObject(context->queue, buffer, host, 0, NULL, NULL);
    IMCL_TRY(imcl_check_cl(result, "unmapping a buffer"));
    IMCL_TRY(fenced);
    return imcl_context_fence(context);
}
