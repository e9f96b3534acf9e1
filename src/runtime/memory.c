// Allocating device memory, and saying why there is too little.
#include "runtime/context.h"
#include "runtime/host_memory.h"
#include "runtime/table_copy.h"

#include <inttypes.h>
#include <stdlib.h>

static uint64_t kept_bytes(const imcl_context *context) {
    return context->image_bytes + imcl_table_copies_bytes(context, false);
}

uint64_t imcl_context_free_bytes(const imcl_context *context) {
    const uint64_t kept = kept_bytes(context), all = context->device.memory_bytes;
    return kept < all ? all - kept : 0;
}

imcl_status imcl_explain_memory(imcl_context *context, uint64_t needed, imcl_status status) {
    if (status != IMCL_ERROR_MEMORY)
        return status;
    context->has_run_out = true;
    if (needed)
        imcl_error_append("; it needs %" PRIu64 " bytes", needed);
    imcl_error_append("; %s has %" PRIu64 " bytes, and allows %" PRIu64 " in one buffer",
                      context->device.name, context->device.memory_bytes,
                      context->device.max_buffer_bytes);
    const uint64_t kept = kept_bytes(context);
    if (kept)
        imcl_error_append("; images and tables hold %" PRIu64, kept);
    return status;
}

static bool has_room(const imcl_context *context, size_t bytes) {
    return context->image_bytes + imcl_table_copies_bytes(context, true) +
               context->usage.pooled_bytes + bytes <=
           context->device.memory_bytes;
}

static imcl_status check_room(imcl_context *context, size_t bytes) {
    if (bytes > context->device.max_buffer_bytes)
        return IMCL_FAIL(IMCL_ERROR_MEMORY, "a buffer is too large");
    if (!has_room(context, bytes))
        imcl_context_trim(context);
    return has_room(context, bytes)
               ? IMCL_OK
               : IMCL_FAIL(IMCL_ERROR_MEMORY, "allocating a buffer: out of device memory");
}

bool imcl_context_make_room(imcl_context *context, cl_int result) {
    if (result != CL_MEM_OBJECT_ALLOCATION_FAILURE)
        return false;
    imcl_context_trim(context);
    return true;
}

static void CL_CALLBACK free_pages(cl_mem buffer, void *pages) {
    (void)buffer;
    free(pages);
}

// A CPU's driver would take small pages. NULL leaves it to do so.
static cl_mem buffer_in_huge_pages(const imcl_context *context, size_t bytes) {
    void *pages = imcl_allocate_huge(bytes);
    cl_mem buffer = pages ? clCreateBuffer(context->cl, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                                           bytes, pages, NULL)
                          : NULL;
    if (buffer && clSetMemObjectDestructorCallback(buffer, free_pages, pages) == CL_SUCCESS)
        return buffer;
    if (buffer)
        clReleaseMemObject(buffer);
    free(pages);
    return NULL;
}

static imcl_status create_buffer(imcl_context *context, cl_mem_flags flags, size_t bytes,
                                 cl_mem *buffer) {
    if (!(flags & CL_MEM_ALLOC_HOST_PTR))
        IMCL_TRY(check_room(context, bytes));
    if (context->device.kind == IMCL_DEVICE_CPU && !flags &&
        (*buffer = buffer_in_huge_pages(context, bytes)))
        return IMCL_OK;
    cl_int result = CL_SUCCESS;
    *buffer = clCreateBuffer(context->cl, CL_MEM_READ_WRITE | flags, bytes, NULL, &result);
    if (result != CL_SUCCESS) {
        imcl_context_trim(context);
        *buffer = clCreateBuffer(context->cl, CL_MEM_READ_WRITE | flags, bytes, NULL, &result);
    }
    return imcl_check_cl(result, "allocating a buffer");
}

imcl_status imcl_context_allocate(imcl_context *context, cl_mem_flags flags, size_t bytes,
                                  cl_mem *buffer) {
    IMCL_TRY(imcl_explain_memory(context, bytes, create_buffer(context, flags, bytes, buffer)));
    context->usage.allocations++;
    return IMCL_OK;
}
