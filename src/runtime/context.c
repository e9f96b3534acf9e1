// A context's life, and the services that the rest of the runtime shares.
#include "runtime/context.h"
#include "runtime/crew.h"
#include "runtime/device.h"
#include "runtime/profile.h"
#include "runtime/program.h"
#include "runtime/table_copy.h"
#include "runtime/transfer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static imcl_status read_params(const imcl_context_params *given, imcl_context_params *params) {
    *params = (imcl_context_params)IMCL_CONTEXT_DEFAULTS;
    IMCL_TRY(imcl_params_merge("context", given, params));
    if (params->max_group_size == 0)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "context: max_group_size is 0");
    if (params->copy_threads < 1)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "context: copy_threads is %d; it must be 1 or more",
                         params->copy_threads);
    return IMCL_OK;
}

static void lower_limits(imcl_device_info *device, const imcl_context_params *params) {
    if (device->max_group_size > params->max_group_size)
        device->max_group_size = params->max_group_size;
    if (device->local_bytes > params->max_local_bytes)
        device->local_bytes = params->max_local_bytes;
    if (device->max_buffer_bytes > params->max_buffer_bytes)
        device->max_buffer_bytes = params->max_buffer_bytes;
    if (device->memory_bytes > params->max_memory_bytes)
        device->memory_bytes = params->max_memory_bytes;
    device->has_fp64 = device->has_fp64 && params->allow_fp64;
    device->shares_memory = device->shares_memory && params->allow_shared_memory;
}

static imcl_status describe_queue(imcl_context *context) {
    cl_device_id device = NULL;
    cl_command_queue_properties properties = 0;
    cl_command_queue queue = context->queue;
    cl_int result =
        clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context->cl, NULL);
    if (result == CL_SUCCESS)
        result = clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    if (result == CL_SUCCESS)
        result =
            clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    IMCL_TRY(imcl_check_cl(result, "adopting a queue"));
    if (context->params.profile && !(properties & CL_QUEUE_PROFILING_ENABLE))
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT,
                         "context: profiling needs a queue with CL_QUEUE_PROFILING_ENABLE");
    context->is_out_of_order = (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
    return imcl_device_describe(device, &context->device);
}

static bool create_lock(pthread_mutex_t *lock) {
    pthread_mutexattr_t recursive;
    if (pthread_mutexattr_init(&recursive) != 0)
        return false;
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    const int failure = pthread_mutex_init(lock, &recursive);
    pthread_mutexattr_destroy(&recursive);
    return !failure;
}

static imcl_status retain_queue(const imcl_context *context) {
    IMCL_TRY(imcl_check_cl(clRetainContext(context->cl), "retaining a context"));
    const cl_int result = clRetainCommandQueue(context->queue);
    if (result != CL_SUCCESS)
        clReleaseContext(context->cl);
    return imcl_check_cl(result, "retaining a queue");
}

// The caller's texts need not outlive the call.
static imcl_status keep_texts(imcl_context *context) {
    const char *folder = context->params.cache_folder;
    context->params.device = context->params.cache_folder = NULL;
    if (!folder || !*folder)
        return IMCL_OK;
    context->cache_folder = strdup(folder);
    return context->cache_folder ? IMCL_OK : IMCL_FAIL_HOST_MEMORY(strlen(folder));
}

static imcl_status set_up(imcl_context *context, const imcl_context_params *params) {
    IMCL_TRY(read_params(params, &context->params));
    IMCL_TRY(keep_texts(context));
    if (!(context->crew = imcl_crew_create(context->params.copy_threads)))
        return IMCL_FAIL_HOST_MEMORY(sizeof *context);
    if (!(context->choices = calloc(1, sizeof *context->choices)))
        return IMCL_FAIL_HOST_MEMORY(sizeof *context->choices);
    IMCL_TRY(describe_queue(context));
    IMCL_TRY(retain_queue(context));
    lower_limits(&context->device, &context->params);
    context->least_lanes = imcl_device_least_lanes(&context->device);
    context->group_limit = context->device.max_group_size;
    atomic_init(&context->references, 1);
    imcl_log(context, IMCL_LOG_INFO, "using %s (%s)", context->device.name,
             imcl_device_kind_name(context->device.kind));
    return IMCL_OK;
}

static void free_context(imcl_context *context) {
    pthread_mutex_destroy(&context->lock);
    imcl_crew_release(context->crew);
    free(context->choices);
    free(context->cache_folder);
    free(context);
}

imcl_status imcl_context_adopt(cl_command_queue queue, const imcl_context_params *params,
                               imcl_context **context) {
    IMCL_REQUIRE("context", context);
    *context = NULL;
    IMCL_REQUIRE("context", queue);
    IMCL_TRY(imcl_start_using_opencl());
    imcl_context *made = calloc(1, sizeof *made);
    if (!made || !create_lock(&made->lock)) {
        free(made);
        return IMCL_FAIL_HOST_MEMORY(sizeof *made);
    }
    made->queue = queue;
    const imcl_status status = set_up(made, params);
    if (status == IMCL_OK)
        *context = made;
    else
        free_context(made);
    return status;
}

static imcl_status find_device(const char *selector, imcl_device_info *device) {
    imcl_device_list *list = NULL;
    size_t index = 0;
    IMCL_TRY(imcl_device_list_create(&list));
    const imcl_status status = imcl_device_list_select(list, selector, &index);
    *device = list->devices[index];
    imcl_device_list_release(list);
    return status;
}

imcl_status imcl_context_create(const imcl_context_params *params, imcl_context **context) {
    IMCL_REQUIRE("context", context);
    *context = NULL;
    imcl_context_params chosen;
    imcl_device_info device;
    IMCL_TRY(read_params(params, &chosen));
    IMCL_TRY(find_device(chosen.device, &device));

    cl_int result = CL_SUCCESS;
    cl_context cl = clCreateContext(NULL, 1, &device.id, NULL, NULL, &result);
    IMCL_TRY(imcl_check_cl(result, "opening %s", device.name));
    cl_command_queue queue = clCreateCommandQueue(
        cl, device.id, chosen.profile ? CL_QUEUE_PROFILING_ENABLE : 0, &result);
    imcl_status status = imcl_check_cl(result, "creating a queue on %s", device.name);
    if (status == IMCL_OK) {
        status = imcl_context_adopt(queue, &chosen, context);
        clReleaseCommandQueue(queue);
    }
    if (status == IMCL_OK)
        (*context)->waits_for_first_launches = imcl_device_is_named(&device, "portable computing");
    clReleaseContext(cl);
    return status;
}

void imcl_context_retain(imcl_context *context) {
    atomic_fetch_add(&context->references, 1);
}

void imcl_context_release(imcl_context *context) {
    if (!context || imcl_is_forked() || atomic_fetch_sub(&context->references, 1) > 1)
        return;
    imcl_pinned_release(context, &context->relay);
    clFinish(context->queue); // drivers crash at exit with work in flight
    imcl_context_trim(context);
    imcl_table_copies_drop(&context->table_copies, IMCL_OF_CONTEXT);
    if (context->mailbox)
        clReleaseMemObject(context->mailbox);
    imcl_profile_release(context->profile);
    imcl_programs_release(context->programs);
    clReleaseCommandQueue(context->queue);
    clReleaseContext(context->cl);
    free_context(context);
}

const imcl_device_info *imcl_context_device(const imcl_context *context) {
    return &context->device;
}

cl_context imcl_context_cl(imcl_context *context) {
    context->waits_for_first_launches = false;
    return context->cl;
}

cl_command_queue imcl_context_queue(imcl_context *context) {
    context->waits_for_first_launches = false;
    return context->queue;
}

imcl_usage imcl_context_usage(imcl_context *context) {
    imcl_context_lock(context);
    const imcl_usage usage = context->usage;
    imcl_context_unlock(context, IMCL_OK);
    return usage;
}

void imcl_context_lock(imcl_context *context) {
    imcl_lock(&context->lock);
}

imcl_status imcl_context_unlock(imcl_context *context, imcl_status status) {
    imcl_unlock(&context->lock);
    return status;
}

void imcl_log(const imcl_context *context, imcl_log_level level, const char *format, ...) {
    if (!context->params.log)
        return;
    char message[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    context->params.log(context->params.log_user, level, message);
}
