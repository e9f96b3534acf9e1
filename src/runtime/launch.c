// The one way that kernels are launched.
#include "runtime/parameters.h"
#include "runtime/profile.h"

#include <string.h>

#define MAX_ITEMS 0x1p62

static imcl_status round_up(const imcl_parameters *job, imcl_grid *grid, cl_uint *axes) {
    const size_t most = job->context->device.max_group_size;
    double group_size = 1, all_items = 1;
    for (*axes = 0; *axes < 3 && grid->items[*axes]; ++*axes) {
        size_t *group = &grid->group[*axes], *items = &grid->items[*axes];
        const size_t step = grid->group[0] && *group ? *group : 1;
        const size_t groups = (*items - 1) / step + 1;
        group_size *= (double)step;
        all_items *= (double)groups * (double)step;
        *items = groups * step;
        *group = grid->group[0] ? step : 0;
    }
    if (*axes == 0)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: the grid has no items", job->kernel->name);
    if (group_size > (double)most)
        return IMCL_FAIL(IMCL_ERROR_LIMIT, "%s: %.0f items in a group; the device allows %zu",
                         job->kernel->name, group_size, most);
    if (all_items >= MAX_ITEMS || all_items > (double)SIZE_MAX)
        return IMCL_FAIL(IMCL_ERROR_LIMIT, "%s: the grid has %.3g items, too many to count",
                         job->kernel->name, all_items);
    return IMCL_OK;
}

// Drivers give CL_OUT_OF_RESOURCES for a group that takes too many registers or too much local
// memory, and also when the device has failed.
static bool is_group_too_large(const imcl_parameters *job, const imcl_grid *grid, cl_uint axes) {
    const imcl_device_info *device = &job->context->device;
    size_t most = SIZE_MAX, items = 1;
    cl_ulong local_bytes = 0;
    clGetKernelWorkGroupInfo(job->kernel->handle, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                             sizeof most, &most, NULL);
    clGetKernelWorkGroupInfo(job->kernel->handle, device->id, CL_KERNEL_LOCAL_MEM_SIZE,
                             sizeof local_bytes, &local_bytes, NULL);
    for (cl_uint axis = 0; axis < axes; axis++)
        items *= grid->group[axis];
    return items > most || local_bytes > device->local_bytes;
}

static cl_int submit(const imcl_parameters *job, const imcl_grid *grid, cl_uint axes,
                     cl_event *event) {
    return clEnqueueNDRangeKernel(job->context->queue, job->kernel->handle, axes, NULL, grid->items,
                                  grid->group[0] ? grid->group : NULL, 0, NULL, event);
}

static imcl_status enqueue(const imcl_parameters *job, const imcl_grid *grid, cl_uint axes,
                           cl_event *event) {
    cl_int result = submit(job, grid, axes, event);
    if (imcl_context_make_room(job->context, result))
        result = submit(job, grid, axes, event);
    if (result == CL_SUCCESS)
        return IMCL_OK;
    if (result == CL_OUT_OF_RESOURCES && is_group_too_large(job, grid, axes))
        return IMCL_FAIL(
            IMCL_ERROR_LIMIT,
            "launching %s: a group needs more registers or local memory than there are",
            job->kernel->name);
    return imcl_explain_memory(job->context, imcl_parameters_bytes(job),
                               imcl_check_cl(result, "launching %s", job->kernel->name));
}

static bool is_new_grid(imcl_built_kernel *kernel, const imcl_grid *grid) {
    const size_t *shape = grid->group[0] ? grid->group : grid->items;
    if (memcmp(kernel->launched_shape, shape, sizeof kernel->launched_shape) != 0)
        kernel->launched_sizes = 0;
    memcpy(kernel->launched_shape, shape, sizeof kernel->launched_shape);
    uint64_t bit = 1;
    while (bit <= (grid->items[0] | grid->items[1] | grid->items[2]) / 2)
        bit *= 2;
    const bool is_first = !(kernel->launched_sizes & bit);
    kernel->launched_sizes |= bit;
    return is_first;
}

// PoCL compiles a kernel for its grid on a thread of its own, which crashes if the process exits
// meanwhile. So such a launch is waited for, unless the wait might never end.
static imcl_status launch(const imcl_parameters *job, const imcl_grid *grid, cl_uint axes) {
    imcl_context *context = job->context;
    const bool may_compile = context->waits_for_first_launches && is_new_grid(job->kernel, grid);
    cl_event event = NULL;
    IMCL_TRY(imcl_context_fence(context));
    IMCL_TRY(enqueue(job, grid, axes, may_compile || context->params.profile ? &event : NULL));
    imcl_parameters_mark_written(job);
    // Another thread may have held the queue up just now. A failure shows at the next wait.
    if (may_compile && context->waits_for_first_launches)
        clWaitForEvents(1, &event);
    if (context->params.profile)
        IMCL_TRY(imcl_profile_record(context, job->kernel->name, event));
    else if (event)
        clReleaseEvent(event);
    return imcl_context_fence(context);
}

static imcl_status run(imcl_parameters *job, const imcl_kernel *kernel, imcl_grid grid) {
    cl_uint axes = 0;
    IMCL_TRY(imcl_parameters_bring(job));
    if (job->context->measure_depth)
        return IMCL_OK;
    IMCL_TRY(imcl_program_kernel(job->context, kernel, &job->kernel));
    IMCL_TRY(round_up(job, &grid, &axes));
    IMCL_TRY(imcl_parameters_set(job));
    return job->context->prepare_depth ? IMCL_OK : launch(job, &grid, axes);
}

imcl_status imcl_launch(imcl_context *context, const imcl_kernel *kernel, const imcl_grid *grid,
                        const imcl_arg *args, size_t arg_count) {
    IMCL_REQUIRE("launch", context);
    IMCL_REQUIRE("launch", kernel);
    IMCL_REQUIRE("launch", kernel->name);
    IMCL_REQUIRE("launch", grid);
    if (arg_count)
        IMCL_REQUIRE("launch", args);
    imcl_parameters job = {
        .context = context, .name = kernel->name, .args = args, .arg_count = arg_count};
    imcl_call_begin(context, IMCL_CALL_RUN);
    return imcl_call_end(context, run(&job, kernel, *grid));
}
