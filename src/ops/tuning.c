#include "ops/tuning.h"

// The GPU's row stays within what every vendor allows.
// clang-format off
static const imcl_tuning tunings[] = {
    //                   group  tile_group  simd  lines  segment  heavy  radix_bits  first_anchors
    [IMCL_SHAPES_GPU] = {256,   256,        1,    16,    16,      8,     3,          32},
    [IMCL_SHAPES_CPU] = {64,    1,          16,   16,    16,      16,    2,          16},
};
// clang-format on

static int within(int group, size_t limit) {
    while ((size_t)group > limit)
        group /= 2;
    return group;
}

imcl_tuning imcl_tuning_for(const imcl_context *context) {
    imcl_shapes shapes = context->params.shapes;
    if (shapes != IMCL_SHAPES_GPU && shapes != IMCL_SHAPES_CPU)
        shapes = context->device.kind == IMCL_DEVICE_CPU ? IMCL_SHAPES_CPU : IMCL_SHAPES_GPU;
    imcl_tuning tuning = tunings[shapes];
    tuning.group = within(tuning.group, context->group_limit);
    tuning.tile_group = within(tuning.tile_group, context->group_limit);
    return tuning;
}

bool imcl_tuning_should_retry(imcl_context *context, imcl_status status) {
    if (status != IMCL_ERROR_LIMIT)
        return false;
    const int group = imcl_tuning_for(context).group;
    if (group == 1)
        return false;
    imcl_log(context, IMCL_LOG_WARNING, "%s; trying groups of %d", imcl_last_error(), group / 2);
    context->group_limit = (size_t)group / 2;
    return true;
}

imcl_status imcl_launch_items(imcl_context *context, const imcl_kernel *kernel, int64_t items,
                              const imcl_arg *args, size_t arg_count) {
    imcl_status status = IMCL_OK;
    do {
        const imcl_grid grid = {{(size_t)items}, {(size_t)imcl_tuning_for(context).group}};
        status = imcl_launch(context, kernel, &grid, args, arg_count);
    } while (imcl_tuning_should_retry(context, status));
    return status;
}
