// The one way that kernels are launched.
#include "runtime/coherence.h"
#include "runtime/profile.h"
#include "runtime/program.h"
#include "runtime/table_copy.h"

#include <stdio.h>

// imcl_view in cl/common/image.cl.
typedef struct device_view {
    cl_long offset, stride[3], channel_stride, size[3], channels;
} device_view;

typedef struct launch {
    imcl_context *context;
    const imcl_built_kernel *kernel;
    const imcl_arg *args;
    size_t arg_count;
    cl_uint next_parameter;
} launch;

static bool is_image(const imcl_arg *arg) {
    return arg->kind == IMCL_ARG_IMAGE || arg->kind == IMCL_ARG_IMAGE_BUFFER;
}

static imcl_status check_image(const launch *job, size_t index) {
    const imcl_arg *arg = &job->args[index];
    char role[32];
    snprintf(role, sizeof role, "argument %zu", index);
    IMCL_TRY(
        imcl_image_check(job->context, job->kernel->name, role, arg->value.image, arg->access));
    const cl_mem_flags flags = arg->value.image->storage->flags;
    if ((flags & CL_MEM_READ_ONLY && arg->access != IMCL_READ) ||
        (flags & CL_MEM_WRITE_ONLY && arg->access == IMCL_READ))
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: %s wraps a %s buffer", job->kernel->name, role,
                         flags & CL_MEM_READ_ONLY ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY");
    return IMCL_OK;
}

static imcl_status check_args(const launch *job) {
    size_t parameters = 0, local_bytes = 0;
    for (size_t i = 0; i < job->arg_count; i++) {
        const imcl_arg *arg = &job->args[i];
        parameters += arg->kind == IMCL_ARG_IMAGE || arg->kind == IMCL_ARG_TABLE ? 2 : 1;
        local_bytes += arg->kind == IMCL_ARG_LOCAL ? arg->size : 0;
        if (is_image(arg) && arg->value.image)
            IMCL_TRY(check_image(job, i));
    }
    if (parameters != job->kernel->parameter_count)
        return IMCL_FAIL(
            IMCL_ERROR_ARGUMENT,
            "%s: it has %u parameters and the arguments fill %zu (an image or a table fills two)",
            job->kernel->name, job->kernel->parameter_count, parameters);
    if (local_bytes > job->context->device.local_bytes)
        return IMCL_FAIL(IMCL_ERROR_LIMIT, "%s: %zu bytes of local memory; the device has %zu",
                         job->kernel->name, local_bytes, job->context->device.local_bytes);
    return IMCL_OK;
}

static imcl_status round_up(const launch *job, imcl_grid *grid, cl_uint *axes) {
    size_t group_size = 1;
    for (*axes = 0; *axes < 3 && grid->items[*axes]; ++*axes) {
        size_t *group = &grid->group[*axes], *items = &grid->items[*axes];
        if (!grid->group[0])
            continue;
        *group = *group ? *group : 1;
        *items = (*items + *group - 1) / *group * *group;
        group_size *= *group;
    }
    if (*axes == 0)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: the grid has no items", job->kernel->name);
    if (group_size > job->context->device.max_group_size)
        return IMCL_FAIL(IMCL_ERROR_LIMIT, "%s: %zu items in a group; the device allows %zu",
                         job->kernel->name, group_size, job->context->device.max_group_size);
    return IMCL_OK;
}

static cl_int set_next(launch *job, size_t size, const void *value) {
    return clSetKernelArg(job->kernel->handle, job->next_parameter++, size, value);
}

static cl_int set_buffer_and_view(launch *job, cl_mem buffer, const void *view, size_t bytes) {
    const cl_int result = set_next(job, sizeof(cl_mem), &buffer);
    return result == CL_SUCCESS ? set_next(job, bytes, view) : result;
}

static cl_int set_image(launch *job, const imcl_binding *bound) {
    const imcl_layout *layout = &bound->layout;
    const device_view view = {bound->offset,
                              {layout->stride[0], layout->stride[1], layout->stride[2]},
                              layout->channel_stride,
                              {layout->size[0], layout->size[1], layout->size[2]},
                              layout->channels};
    return set_buffer_and_view(job, bound->buffer, &view, sizeof view);
}

static imcl_status set_arg(launch *job, size_t index) {
    const imcl_arg *arg = &job->args[index];
    cl_int result = CL_SUCCESS;
    if (is_image(arg)) {
        imcl_binding bound = {0};
        if (arg->value.image)
            IMCL_TRY(imcl_image_bind(arg->value.image, arg->access, &bound));
        result = arg->kind == IMCL_ARG_IMAGE ? set_image(job, &bound)
                                             : set_next(job, sizeof(cl_mem), &bound.buffer);
    } else if (arg->kind == IMCL_ARG_TABLE) {
        imcl_table_copy unused = {0}, *copy = &unused;
        if (arg->value.table)
            IMCL_TRY(imcl_table_copy_on(job->context, arg->value.table, &copy));
        result = set_buffer_and_view(job, copy->nodes, &copy->grid, sizeof copy->grid);
    } else if (arg->kind == IMCL_ARG_LOCAL) {
        result = set_next(job, arg->size, NULL);
    } else {
        result =
            set_next(job, arg->size, arg->kind == IMCL_ARG_BYTES ? arg->value.bytes : &arg->value);
    }
    return imcl_check_cl(result, "%s: setting argument %zu", job->kernel->name, index);
}

static imcl_status enqueue(const launch *job, const imcl_grid *grid, cl_uint axes) {
    imcl_context *context = job->context;
    cl_event event = NULL;
    IMCL_TRY(imcl_context_fence(context));
    IMCL_TRY(imcl_check_cl(clEnqueueNDRangeKernel(context->queue, job->kernel->handle, axes, NULL,
                                                  grid->items, grid->group[0] ? grid->group : NULL,
                                                  0, NULL, context->params.profile ? &event : NULL),
                           "launching %s", job->kernel->name));
    for (size_t i = 0; i < job->arg_count; i++) {
        const imcl_arg *arg = &job->args[i];
        if (is_image(arg) && arg->value.image && arg->access != IMCL_READ)
            imcl_image_mark_written(arg->value.image);
    }
    if (event)
        IMCL_TRY(imcl_profile_record(context, job->kernel->name, event));
    return imcl_context_fence(context);
}

static imcl_status run(launch *job, const imcl_kernel *kernel, imcl_grid grid) {
    cl_uint axes = 0;
    IMCL_TRY(imcl_program_kernel(job->context, kernel, &job->kernel));
    IMCL_TRY(round_up(job, &grid, &axes));
    IMCL_TRY(check_args(job));
    for (size_t i = 0; i < job->arg_count; i++)
        IMCL_TRY(set_arg(job, i));
    return job->context->prepare_depth ? IMCL_OK : enqueue(job, &grid, axes);
}

imcl_status imcl_launch(imcl_context *context, const imcl_kernel *kernel, const imcl_grid *grid,
                        const imcl_arg *args, size_t arg_count) {
    IMCL_REQUIRE("launch", context);
    IMCL_REQUIRE("launch", grid);
    if (arg_count)
        IMCL_REQUIRE("launch", args);
    launch job = {.context = context, .args = args, .arg_count = arg_count};
    imcl_call_begin(context, IMCL_CALL_RUN);
    return imcl_call_end(context, run(&job, kernel, *grid));
}
