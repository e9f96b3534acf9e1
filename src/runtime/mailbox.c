#include "runtime/mailbox.h"
#include "runtime/transfer.h"

#include <string.h>

enum { ALL_BYTES = IMCL_MAILBOX_BYTES + sizeof(cl_uint) };

// NVIDIA's extension cl_nv_create_buffer puts a buffer in host memory, where mapping it takes 2
// microseconds instead of 12. NULL without it.
static cl_mem create_on_host(const imcl_context *context) {
    enum { LOCATION_HOST = 1 };
    cl_mem(CL_API_CALL * create)(cl_context, cl_mem_flags, cl_bitfield, size_t, void *, cl_int *);
    cl_platform_id platform = NULL;
    if (clGetDeviceInfo(context->device.id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform,
                        NULL) != CL_SUCCESS)
        return NULL;
    void *address = clGetExtensionFunctionAddressForPlatform(platform, "clCreateBufferNV");
    memcpy(&create, &address, sizeof create);
    return address ? create(context->cl, CL_MEM_READ_WRITE, LOCATION_HOST, ALL_BYTES, NULL, NULL)
                   : NULL;
}

imcl_status imcl_mailbox(imcl_context *context, cl_mem *mailbox) {
    static const cl_uint no_fault = 0;
    if (context->measure_depth)
        return IMCL_OK;
    if (!context->mailbox)
        context->mailbox = create_on_host(context);
    if (!context->mailbox)
        IMCL_TRY(
            imcl_context_allocate(context, CL_MEM_ALLOC_HOST_PTR, ALL_BYTES, &context->mailbox));
    if (!context->is_fault_clear)
        IMCL_TRY(imcl_transfer_start(context, &no_fault, IMCL_FROM_HOST, context->mailbox,
                                     IMCL_MAILBOX_BYTES, sizeof no_fault, NULL));
    context->is_fault_clear = true;
    *mailbox = context->mailbox;
    return IMCL_OK;
}

imcl_status imcl_mailbox_or_scratch(imcl_context *context, size_t bytes, cl_mem *buffer) {
    return bytes <= IMCL_MAILBOX_BYTES ? imcl_mailbox(context, buffer)
                                       : imcl_scratch(context, bytes, buffer);
}

static imcl_status read_fault(imcl_context *context) {
    const char *message = context->fault_message;
    void *mapped = NULL;
    IMCL_TRY(imcl_map_buffer(context, context->mailbox, CL_MAP_READ, IMCL_MAILBOX_BYTES,
                             sizeof(cl_uint), &mapped));
    const bool is_set = *(const cl_uint *)mapped;
    IMCL_TRY(imcl_unmap_buffer(context, context->mailbox, mapped));
    context->fault_message = NULL;
    context->is_fault_clear = !is_set;
    return is_set ? IMCL_FAIL(IMCL_ERROR_NOT_FINITE, "%s", message) : IMCL_OK;
}

void imcl_mailbox_watch(imcl_context *context, const char *message) {
    if (!context->prepare_depth)
        context->fault_message = message;
}

imcl_status imcl_mailbox_check(imcl_context *context) {
    imcl_context_lock(context);
    return imcl_context_unlock(context, context->fault_message ? read_fault(context) : IMCL_OK);
}
