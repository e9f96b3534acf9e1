// Moves bytes between the host and buffers.
#include "runtime/transfer.h"
#include "runtime/host_memory.h"
#include "runtime/mailbox.h"
#include "runtime/relay.h"

#include <string.h>

// Up to this, the driver's own copy is as quick.
enum { SMALL_BYTES = 1 << 19 };

typedef enum command_kind { UPLOAD, DOWNLOAD, MAP } command_kind;

typedef struct command {
    command_kind kind;
    cl_bool waits;
    cl_mem buffer;
    size_t offset, bytes;
    void *host; // a map sets it
    cl_map_flags flags;
    cl_event *done;
} command;

static cl_int submit(cl_command_queue queue, command *job) {
    if (job->kind == DOWNLOAD)
        return clEnqueueReadBuffer(queue, job->buffer, job->waits, job->offset, job->bytes,
                                   job->host, 0, NULL, job->done);
    if (job->kind == UPLOAD)
        return clEnqueueWriteBuffer(queue, job->buffer, job->waits, job->offset, job->bytes,
                                    job->host, 0, NULL, job->done);
    cl_int result = CL_SUCCESS;
    job->host = clEnqueueMapBuffer(queue, job->buffer, job->waits, job->flags, job->offset,
                                   job->bytes, 0, NULL, NULL, &result);
    return result;
}

static imcl_status enqueue(imcl_context *context, command *job) {
    static const char *const doing[] = {"uploading", "downloading", "mapping"};
    IMCL_TRY(imcl_context_fence(context));
    cl_int result = submit(context->queue, job);
    if (imcl_context_make_room(context, result))
        result = submit(context->queue, job);
    return imcl_explain_memory(context, job->offset + job->bytes,
                               imcl_check_cl(result, "%s %zu bytes on %s", doing[job->kind],
                                             job->bytes, context->device.name));
}

static void count_bytes(imcl_context *context, bool is_download, size_t bytes) {
    *(is_download ? &context->usage.downloaded_bytes : &context->usage.uploaded_bytes) += bytes;
}

static imcl_status copy_directly(imcl_context *context, imcl_direction direction, command job) {
    job.kind = direction == IMCL_TO_HOST ? DOWNLOAD : UPLOAD;
    IMCL_TRY(enqueue(context, &job));
    count_bytes(context, job.kind == DOWNLOAD, job.bytes);
    return job.kind == DOWNLOAD && job.waits ? IMCL_OK : imcl_context_fence(context);
}

imcl_status imcl_transfer_start(imcl_context *context, const void *host, imcl_direction direction,
                                cl_mem buffer, size_t offset, size_t bytes, cl_event *done) {
    if (!buffer)
        return IMCL_OK;
    IMCL_TRY(copy_directly(context, direction,
                           (command){.buffer = buffer, offset, bytes, (void *)host, 0, done}));
    return done ? imcl_check_cl(clFlush(context->queue), "flushing the queue") : IMCL_OK;
}

static imcl_status copy_mapped(imcl_context *context, const imcl_runs *runs,
                               imcl_direction direction, cl_mem buffer, size_t offset) {
    const bool is_download = direction == IMCL_TO_HOST;
    void *mapped = NULL;
    IMCL_TRY(imcl_map_buffer(context, buffer,
                             is_download ? CL_MAP_READ : CL_MAP_WRITE_INVALIDATE_REGION, offset,
                             runs->bytes, &mapped));
    imcl_runs_copy(context, runs, direction, 0, runs->bytes, mapped);
    count_bytes(context, is_download, runs->bytes);
    return imcl_unmap_buffer(context, buffer, mapped);
}

imcl_status imcl_transfer(imcl_context *context, const imcl_runs *runs, imcl_direction direction,
                          cl_mem buffer, size_t offset) {
    if (!buffer)
        return IMCL_OK;
    if (runs->bytes <= SMALL_BYTES && runs->run_bytes == runs->bytes && buffer != context->mailbox)
        return copy_directly(context, direction,
                             (command){.waits = CL_TRUE, buffer, offset, runs->bytes, runs->first});
    if (runs->bytes <= SMALL_BYTES || context->device.shares_memory)
        return copy_mapped(context, runs, direction, buffer, offset);
    return imcl_relay(context, runs, direction, buffer, offset);
}

imcl_status imcl_upload(imcl_context *context, const void *host, cl_mem buffer, size_t offset,
                        size_t bytes) {
    const imcl_runs run = imcl_one_run(host, bytes);
    return imcl_transfer(context, &run, IMCL_FROM_HOST, buffer, offset);
}

imcl_status imcl_download(imcl_context *context, cl_mem buffer, size_t offset, size_t bytes,
                          void *host) {
    const imcl_runs run = imcl_one_run(host, bytes);
    return imcl_transfer(context, &run, IMCL_TO_HOST, buffer, offset);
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
    command job = {MAP, CL_TRUE, buffer, offset, bytes, NULL, flags, NULL};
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

imcl_status imcl_pinned_create(imcl_context *context, size_t bytes, imcl_pinned *pinned) {
    cl_mem buffer = NULL;
    void *host = NULL;
    IMCL_TRY(imcl_context_allocate(context, CL_MEM_ALLOC_HOST_PTR, bytes, &buffer));
    const imcl_status status =
        imcl_map_buffer(context, buffer, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, &host);
    if (status == IMCL_OK)
        *pinned = (imcl_pinned){buffer, host};
    else
        clReleaseMemObject(buffer);
    return status;
}

void imcl_pinned_release(imcl_context *context, const imcl_pinned *pinned) {
    if (!pinned->buffer)
        return;
    imcl_unmap_buffer(context, pinned->buffer, pinned->host);
    clReleaseMemObject(pinned->buffer);
}
