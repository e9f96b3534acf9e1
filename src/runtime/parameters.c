#include "runtime/parameters.h"
#include "runtime/coherence.h"
#include "runtime/table_copy.h"

#include <stdio.h>

// imcl_view in cl/common/image.cl.
typedef struct device_view {
    cl_long offset, stride[3], channel_stride, size[3], channels;
} device_view;

static bool is_image(const imcl_arg *arg) {
    return arg->kind == IMCL_ARG_IMAGE || arg->kind == IMCL_ARG_IMAGE_BUFFER;
}

static imcl_status check_image(const imcl_parameters *job, size_t index) {
    const imcl_arg *arg = &job->args[index];
    char role[32];
    snprintf(role, sizeof role, "argument %zu", index);
    IMCL_TRY(imcl_image_check(job->context, job->name, role, arg->value.image, arg->access));
    const cl_mem_flags flags = arg->value.image->storage->flags;
    if ((flags & CL_MEM_READ_ONLY && arg->access != IMCL_READ) ||
        (flags & CL_MEM_WRITE_ONLY && arg->access == IMCL_READ))
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: %s wraps a %s buffer", job->name, role,
                         flags & CL_MEM_READ_ONLY ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY");
    return IMCL_OK;
}

// Binding one image can move another, so all are bound once before any is set.
imcl_status imcl_parameters_bring(const imcl_parameters *job) {
    for (size_t i = 0; i < job->arg_count; i++)
        if (is_image(&job->args[i]) && job->args[i].value.image)
            IMCL_TRY(check_image(job, i));
    for (size_t i = 0; i < job->arg_count; i++) {
        const imcl_arg *arg = &job->args[i];
        imcl_binding bound;
        imcl_table_copy *copy = NULL;
        if (is_image(arg) && imcl_image_is_on_host(arg->value.image))
            IMCL_TRY(imcl_image_bind(arg->value.image, arg->access, &bound));
        else if (arg->kind == IMCL_ARG_TABLE && arg->value.table)
            IMCL_TRY(imcl_table_copy_on(job->context, arg->value.table, &copy));
    }
    return IMCL_OK;
}

static imcl_status check_args(const imcl_parameters *job) {
    size_t parameters = 0, local_bytes = 0;
    for (size_t i = 0; i < job->arg_count; i++) {
        const imcl_arg *arg = &job->args[i];
        parameters += arg->kind == IMCL_ARG_IMAGE || arg->kind == IMCL_ARG_TABLE ? 2 : 1;
        if (arg->kind == IMCL_ARG_LOCAL)
            local_bytes = arg->size < SIZE_MAX - local_bytes ? local_bytes + arg->size : SIZE_MAX;
    }
    if (parameters != job->kernel->parameter_count)
        return IMCL_FAIL(
            IMCL_ERROR_ARGUMENT,
            "%s: it has %u parameters and the arguments fill %zu (an image or a table fills two)",
            job->name, job->kernel->parameter_count, parameters);
    if (local_bytes > job->context->device.local_bytes)
        return IMCL_FAIL(IMCL_ERROR_LIMIT, "%s: %zu bytes of local memory; the device has %zu",
                         job->name, local_bytes, job->context->device.local_bytes);
    return IMCL_OK;
}

static cl_int set_next(imcl_parameters *job, size_t size, const void *value) {
    return clSetKernelArg(job->kernel->handle, job->next_parameter++, size, value);
}

static cl_int set_buffer(imcl_parameters *job, cl_mem buffer) {
    size_t index = 0;
    while (index < job->buffer_count && job->buffers[index] != buffer)
        index++;
    if (buffer && index == job->buffer_count && index < IMCL_MAX_COUNTED_BUFFERS)
        job->buffers[job->buffer_count++] = buffer;
    return set_next(job, sizeof(cl_mem), &buffer);
}

static cl_int set_buffer_and_view(imcl_parameters *job, cl_mem buffer, const void *view,
                                  size_t bytes) {
    const cl_int result = set_buffer(job, buffer);
    return result == CL_SUCCESS ? set_next(job, bytes, view) : result;
}

static cl_int set_image(imcl_parameters *job, const imcl_binding *bound) {
    const imcl_layout *layout = &bound->layout;
    const device_view view = {bound->offset,
                              {layout->stride[0], layout->stride[1], layout->stride[2]},
                              layout->channel_stride,
                              {layout->size[0], layout->size[1], layout->size[2]},
                              layout->channels};
    return set_buffer_and_view(job, bound->buffer, &view, sizeof view);
}

static imcl_status set_arg(imcl_parameters *job, size_t index) {
    const imcl_arg *arg = &job->args[index];
    cl_int result = CL_SUCCESS;
    if (is_image(arg)) {
        imcl_binding bound = {0};
        if (arg->value.image)
            IMCL_TRY(imcl_image_bind(arg->value.image, arg->access, &bound));
        result =
            arg->kind == IMCL_ARG_IMAGE ? set_image(job, &bound) : set_buffer(job, bound.buffer);
    } else if (arg->kind == IMCL_ARG_TABLE) {
        imcl_table_copy unused = {0}, *copy = &unused;
        if (arg->value.table)
            IMCL_TRY(imcl_table_copy_on(job->context, arg->value.table, &copy));
        result = set_buffer_and_view(job, copy->nodes, &copy->grid, sizeof copy->grid);
    } else if (arg->kind == IMCL_ARG_BUFFER) {
        result = set_buffer(job, arg->value.buffer);
    } else if (arg->kind == IMCL_ARG_LOCAL) {
        result = set_next(job, arg->size, NULL);
    } else {
        result =
            set_next(job, arg->size, arg->kind == IMCL_ARG_BYTES ? arg->value.bytes : &arg->value);
    }
    return imcl_check_cl(result, "%s: setting argument %zu", job->name, index);
}

imcl_status imcl_parameters_set(imcl_parameters *job) {
    IMCL_TRY(check_args(job));
    for (size_t i = 0; i < job->arg_count; i++)
        IMCL_TRY(set_arg(job, i));
    return IMCL_OK;
}

void imcl_parameters_mark_written(const imcl_parameters *job) {
    for (size_t i = 0; i < job->arg_count; i++) {
        const imcl_arg *arg = &job->args[i];
        if (is_image(arg) && arg->value.image && arg->access != IMCL_READ)
            imcl_image_mark_written(arg->value.image);
    }
}

uint64_t imcl_parameters_bytes(const imcl_parameters *job) {
    uint64_t sum = 0;
    for (size_t i = 0; i < job->buffer_count; i++) {
        size_t bytes = 0;
        clGetMemObjectInfo(job->buffers[i], CL_MEM_SIZE, sizeof bytes, &bytes, NULL);
        sum += bytes;
    }
    return sum;
}
