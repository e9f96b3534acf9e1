#include "runtime/mailbox.h"
#include "runtime/transfer.h"

#include <string.h>

static const cl_uint empty[IMCL_MAIL_WORDS];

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
    return address ? create(context->cl, CL_MEM_READ_WRITE, LOCATION_HOST, sizeof empty, NULL, NULL)
                   : NULL;
}

imcl_status imcl_mailbox(imcl_context *context, cl_mem *mailbox) {
    if (context->measure_depth)
        return IMCL_OK;
    if (!context->mailbox)
        context->mailbox = create_on_host(context);
    if (!context->mailbox)
        IMCL_TRY(imcl_context_allocate(context, 0, sizeof empty, &context->mailbox));
    if (!context->is_fault_clear)
        IMCL_TRY(imcl_transfer_start(context, empty, IMCL_FROM_HOST, context->mailbox, 0,
                                     sizeof empty, NULL));
    context->is_fault_clear = true;
    *mailbox = context->mailbox;
    return IMCL_OK;
}

static imcl_status collect(imcl_context *context, uint64_t *count) {
    const char *message = context->fault_message;
    void *mapped = NULL;
    cl_uint words[IMCL_MAIL_WORDS];
    IMCL_TRY(imcl_map_buffer(context, context->mailbox, CL_MAP_READ, 0, sizeof words, &mapped));
    memcpy(words, mapped, sizeof words);
    IMCL_TRY(imcl_unmap_buffer(context, context->mailbox, mapped));
    context->fault_message = NULL;
    context->is_fault_clear = !words[IMCL_MAIL_FAULT];
    if (message && words[IMCL_MAIL_FAULT])
        return IMCL_FAIL(IMCL_ERROR_NOT_FINITE, "%s", message);
    *count = words[IMCL_MAIL_COUNT];
    return IMCL_OK;
}

imcl_status imcl_mailbox_count(imcl_context *context, uint64_t *count) {
    *count = 0;
    return context->prepare_depth ? IMCL_OK : collect(context, count);
}

void imcl_mailbox_watch(imcl_context *context, const char *message) {
    if (!context->prepare_depth)
        context->fault_message = message;
}

imcl_status imcl_mailbox_check(imcl_context *context) {
    uint64_t unused = 0;
    imcl_context_lock(context);
    return imcl_context_unlock(context,
                               context->fault_message ? collect(context, &unused) : IMCL_OK);
}
