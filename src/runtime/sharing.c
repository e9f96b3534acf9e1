#include "runtime/sharing.h"
#include "runtime/transfer.h"

// Drivers share a buffer that starts on a page and ends on a cache line.
enum { PAGE_BYTES = 4096, LINE_BYTES = 64 };

size_t imcl_sharing_slack(const imcl_context *context, size_t bytes) {
    const size_t slack = PAGE_BYTES + LINE_BYTES;
    return context->device.shares_memory && bytes + slack <= context->device.max_buffer_bytes
               ? slack
               : 0;
}

// With no bytes if the image cannot be shared.
static imcl_runs run_of(const imcl_image *image) {
    const imcl_storage *storage = image->storage;
    if (!storage->context->device.shares_memory || !storage->host)
        return imcl_one_run(NULL, 0);
    const imcl_runs runs = imcl_runs_of_image(&image->layout, storage->host + image->offset);
    const bool is_aligned = (uintptr_t)runs.first % imcl_type_size(image->layout.type) == 0;
    return is_aligned && runs.run_bytes == runs.bytes &&
                   imcl_sharing_slack(storage->context, runs.bytes)
               ? runs
               : imcl_one_run(NULL, 0);
}

size_t imcl_sharing_lead(const imcl_image *image) {
    return (uintptr_t)run_of(image).first % PAGE_BYTES;
}

cl_mem imcl_share(const imcl_image *image, imcl_access access) {
    const imcl_context *context = image->storage->context;
    const imcl_runs run = run_of(image);
    const size_t lead = imcl_sharing_lead(image);
    // Only a CPU is sure not to write the neighbours' bytes back.
    const bool may_pad = access == IMCL_READ || context->device.kind == IMCL_DEVICE_CPU;
    if (!run.bytes || (lead && !may_pad))
        return NULL;
    const size_t step = may_pad ? LINE_BYTES : 1,
                 bytes = (lead + run.bytes + step - 1) / step * step;
    const cl_mem_flags use = access == IMCL_READ ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
    return clCreateBuffer(context->cl, use | CL_MEM_USE_HOST_PTR, bytes, run.first - lead, NULL);
}

imcl_status imcl_sharing_publish(const imcl_image *image, cl_mem buffer) {
    imcl_context *context = image->storage->context;
    void *mapped = NULL;
    IMCL_TRY(imcl_map_buffer(context, buffer, CL_MAP_READ, imcl_sharing_lead(image),
                             run_of(image).bytes, &mapped));
    return imcl_unmap_buffer(context, buffer, mapped);
}
