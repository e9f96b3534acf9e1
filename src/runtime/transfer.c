// Moves bytes between the host and buffers.
#include "runtime/transfer.h"
#include "runtime/host_memory.h"
#include "runtime/mailbox.h"

#include <string.h>

typedef enum transfer_kind { UPLOAD, UPLOAD_LATER, DOWNLOAD, MAP } transfer_kind;

typedef struct transfer {
    transfer_kind kind;
    cl_mem buffer;
    size_t offset, bytes;
    void *host; // a map sets it
    cl_map_flags flags;
} transfer;

static cl_int submit(cl_command_queue queue, transfer *job) {
    if (job->kind == DOWNLOAD)
        return clEnqueueReadBuffer(queue, job->buffer, CL_TRUE, job->offset, job->bytes, job->host,
                                   0, NULL, NULL);
    if (job->kind != MAP)
        return clEnqueueWriteBuffer(queue, job->buffer, job->kind == UPLOAD, job->offset,
                                    job->bytes, job->host, 0, NULL, NULL);
    cl_int result = CL_SUCCESS;
    job->host = clEnqueueMapBuffer(queue, job->buffer, CL_TRUE, job->flags, job->offset, job->bytes,
                                   0, NULL, NULL, &result);
    return result;
}

static imcl_status enqueue(imcl_context *context, transfer *job) {
    static const char *const doing[] = {"uploading", "uploading", "downloading", "mapping"};
    IMCL_TRY(imcl_context_fence(context));
    cl_int result = submit(context->queue, job);
    if (imcl_context_make_room(context, result))
        result = submit(context->queue, job);
    return imcl_explain_memory(context, job->offset + job->bytes,
                               imcl_check_cl(result, "%s %zu bytes on %s", doing[job->kind],
                                             job->bytes, context->device.name));
}

static imcl_status write_buffer(imcl_context *context, const void *host, cl_mem buffer,
                                size_t offset, size_t bytes, transfer_kind kind) {
    IMCL_TRY(enqueue(context, &(transfer){kind, buffer, offset, bytes, (void *)host, 0}));
    context->usage.uploaded_bytes += bytes;
    return imcl_context_fence(context);
}

imcl_status imcl_upload(imcl_context *context, const void *host, cl_mem buffer, size_t offset,
                        size_t bytes) {
    return write_buffer(context, host, buffer, offset, bytes, UPLOAD);
}

imcl_status imcl_upload_later(imcl_context *context, const void *host, cl_mem buffer,
                              size_t bytes) {
    return write_buffer(context, host, buffer, 0, bytes, UPLOAD_LATER);
}

imcl_status imcl_download(imcl_context *context, cl_mem buffer, size_t offset, size_t bytes,
                          void *host) {
    IMCL_TRY(enqueue(context, &(transfer){DOWNLOAD, buffer, offset, bytes, host, 0}));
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

imcl_status imcl_fetch_new(imcl_context *context, cl_mem buffer, size_t bytes, void **host) {
    *host = imcl_allocate_result(bytes);
    return *host ? imcl_fetch(context, buffer, bytes, *host) : IMCL_FAIL_HOST_MEMORY(bytes);
}

imcl_status imcl_map_buffer(imcl_context *context, cl_mem buffer, cl_map_flags flags, size_t offset,
                            size_t bytes, void **host) {
    transfer job = {MAP, buffer, offset, bytes, NULL, flags};
    IMCL_TRY(enqueue(context, &job));
    *host = job.host;
    return IMCL_OK;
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
