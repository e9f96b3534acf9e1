#include "runtime/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[2048];

const char *imcl_last_error(void) {
    return message;
}

static void write_from(size_t start, const char *format, va_list values) {
    vsnprintf(message + start, sizeof message - start, format, values);
}

void imcl_error_set(const char *format, ...) {
    va_list values;
    va_start(values, format);
    write_from(0, format, values);
    va_end(values);
}

void imcl_error_append(const char *format, ...) {
    va_list values;
    va_start(values, format);
    write_from(strlen(message), format, values);
    va_end(values);
}

static const struct {
    cl_int result;
    imcl_status status;
    const char *cause;
} causes[] = {
    {CL_DEVICE_NOT_AVAILABLE, IMCL_ERROR_DEVICE, "the device is not available"},
    {CL_COMPILER_NOT_AVAILABLE, IMCL_ERROR_UNSUPPORTED, "the driver has no compiler"},
    {CL_MEM_OBJECT_ALLOCATION_FAILURE, IMCL_ERROR_MEMORY, "out of device memory"},
    {CL_OUT_OF_RESOURCES, IMCL_ERROR_DEVICE, "the device failed or ran out of resources"},
    {CL_OUT_OF_HOST_MEMORY, IMCL_ERROR_MEMORY, "out of host memory"},
    {CL_BUILD_PROGRAM_FAILURE, IMCL_ERROR_BUILD, "it does not compile"},
    {CL_INVALID_BUILD_OPTIONS, IMCL_ERROR_BUILD, "the defines are not valid"},
    {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, IMCL_ERROR_DEVICE, "earlier work failed"},
    {CL_INVALID_CONTEXT, IMCL_ERROR_ARGUMENT, "it belongs to another OpenCL context"},
    {CL_INVALID_COMMAND_QUEUE, IMCL_ERROR_DEVICE, "the queue is not valid, or has failed"},
    {CL_INVALID_MEM_OBJECT, IMCL_ERROR_ARGUMENT, "that is not a buffer"},
    {CL_INVALID_KERNEL_NAME, IMCL_ERROR_ARGUMENT, "the source has no such kernel"},
    {CL_INVALID_ARG_VALUE, IMCL_ERROR_ARGUMENT, "it is of the wrong kind"},
    {CL_INVALID_ARG_SIZE, IMCL_ERROR_ARGUMENT, "it has the wrong size"},
    {CL_INVALID_WORK_GROUP_SIZE, IMCL_ERROR_LIMIT, "the work-group size is refused"},
    {CL_INVALID_WORK_ITEM_SIZE, IMCL_ERROR_LIMIT, "the work-group shape is refused"},
    {CL_INVALID_EVENT_WAIT_LIST, IMCL_ERROR_ARGUMENT, "that is not an event"},
    {CL_INVALID_BUFFER_SIZE, IMCL_ERROR_MEMORY, "that is too large for one buffer"},
};

imcl_status imcl_check_cl(cl_int result, const char *doing, ...) {
    if (result == CL_SUCCESS)
        return IMCL_OK;
    va_list values;
    va_start(values, doing);
    write_from(0, doing, values);
    va_end(values);
    for (size_t i = 0; i < IMCL_COUNT(causes); i++) {
        if (causes[i].result == result) {
            imcl_error_append(": %s (OpenCL error %d)", causes[i].cause, result);
            return causes[i].status;
        }
    }
    imcl_error_append(": OpenCL error %d", result);
    return IMCL_ERROR_DEVICE;
}

imcl_status imcl_params_merge(const char *operation, const void *given, void *defaults) {
    if (!given)
        return IMCL_OK;
    const size_t size = *(const size_t *)given;
    if (size <= sizeof(size_t) || size > *(const size_t *)defaults)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT,
                         "%s: params have struct_size %zu; start them from the _DEFAULTS of "
                         "imcl " IMCL_VERSION " or older",
                         operation, size);
    memcpy(defaults, given, size);
    return IMCL_OK;
}
