#include "ops/tuning.h"
#include "ops/block_sizes.h"

enum { BINS_PER_BUFFER = 256 };

// The GPU's row stays within what every vendor allows.
static const imcl_tuning tunings[] = {
    [IMCL_SHAPES_GPU] = {.group = 256,
                         .tile_group = 256,
                         .simd = 1,
                         .tile_lines = 16,
                         .walk_quads = 2,
                         .segment = 16,
                         .heavy_segment = 8,
                         .radix_bits = 3,
                         .first_anchors = 32,
                         .tile_words = 256,
                         .word_aspect = 4,
                         .chunk = 256,
                         .shares = 4,
                         .sibling_bits = 5,
                         .paint_words = 256,
                         .span = 4,
                         .quads = 4,
                         .patch_blocks = 1024,
                         .cache_slots = 64,
                         .cache_bytes = 16384,
                         .usual_chunk = 32,
                         .longest_chunk = 36,
                         .fewest_lines = 8,
                         .most_lines = 32,
                         .block_group = 128,
                         .row_span = 4,
                         .least_row = 5,
                         .least_fused_row = 5,
                         .reduce_rows = 4,
                         .tile_blocks = 128,
                         .block_aspect = 4,
                         .small_tiles = 3,
                         .start_cells = 128,
                         .start_groups = 4,
                         .fewest_rows = 2,
                         .most_rows = 64,
                         .flood_cells = 1024,
                         .local_bins = 4096,
                         .digit_bits = 4,
                         .fewest_sorted = 8,
                         .most_sorted = 32,
                         .lookup_batch = 2,
                         .resample_rows = 16,
                         .lut_batch = 2,
                         .bin_bytes = 8 << 20,
                         .sorted_batch = 12,
                         .sharers = 32},
    [IMCL_SHAPES_CPU] = {.group = 64,
                         .tile_group = 1,
                         .simd = 16,
                         .tile_lines = 16,
                         .walk_quads = 4,
                         .segment = 16,
                         .heavy_segment = 16,
                         .radix_bits = 2,
                         .first_anchors = 16,
                         .tile_words = 4096,
                         .word_aspect = 4,
                         .chunk = 4096,
                         .shares = 1,
                         .sibling_bits = 6,
                         .paint_words = 1024,
                         .span = 16,
                         .quads = 4,
                         .patch_blocks = 4096,
                         .cache_slots = 128,
                         .cache_bytes = 32768,
                         .usual_chunk = 256,
                         .longest_chunk = 512,
                         .block_group = 1,
                         .row_span = 16,
                         .least_row = 16,
                         .least_fused_row = 48,
                         .reduce_rows = 4,
                         .tile_blocks = 1024,
                         .block_aspect = 16,
                         .small_tiles = 4,
                         .start_cells = 128,
                         .start_groups = 8,
                         .fewest_rows = 16,
                         .most_rows = 64,
                         .flood_cells = 1024,
                         .local_bins = 65536,
                         .digit_bits = 8,
                         .fewest_sorted = 1024,
                         .most_sorted = 4096,
                         .lookup_batch = 256,
                         .resample_rows = 8,
                         .lut_batch = 256},
};

imcl_shapes imcl_shapes_of(const imcl_context *context) {
    const imcl_shapes shapes = context->params.shapes;
    if (shapes == IMCL_SHAPES_GPU || shapes == IMCL_SHAPES_CPU)
        return shapes;
    return context->device.kind == IMCL_DEVICE_CPU ? IMCL_SHAPES_CPU : IMCL_SHAPES_GPU;
}

imcl_tuning imcl_built_in_tuning(const imcl_context *context) {
    return tunings[imcl_shapes_of(context)];
}

imcl_tuning imcl_tuning_for(const imcl_context *context) {
    imcl_tuning tuning = imcl_built_in_tuning(context);
    imcl_apply_block_sizes(context, &tuning);
    tuning.group = imcl_halve_to_fit(tuning.group, 1, context->group_limit);
    tuning.tile_group = (int)imcl_min(tuning.tile_group, tuning.group);
    tuning.block_group = (int)imcl_min(tuning.block_group, tuning.group);
    // A GPU's lone item has little private memory, and is slow.
    if (tuning.simd > 1 && context->device.kind != IMCL_DEVICE_CPU) {
        tuning.usual_chunk = tuning.longest_chunk = tuning.tile_words = 64;
        tuning.lookup_batch = tuning.lut_batch = 16;
    }
    if (context->least_lanes)
        tuning.longest_chunk = tuning.usual_chunk; // more would spill
    // A device that allows only small buffers has a small cache too.
    tuning.bin_bytes =
        imcl_halve_to_fit(tuning.bin_bytes, BINS_PER_BUFFER,
                          (size_t)imcl_min((int64_t)context->device.max_buffer_bytes, UINT32_MAX));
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

imcl_status imcl_launch_groups(imcl_context *context, const imcl_kernel *kernel, int64_t groups,
                               int group, const imcl_arg *args, size_t arg_count) {
    const imcl_grid grid = {{(size_t)(groups * group)}, {(size_t)group}};
    return imcl_launch(context, kernel, &grid, args, arg_count);
}

int64_t imcl_shape_tile(const int64_t size[3], const int weights[3], int cells, int tile[3]) {
    tile[0] = tile[1] = tile[2] = 1;
    for (; cells > 1; cells /= 2) {
        int best = 0, shortest = INT32_MAX;
        for (int axis = 0; axis < 3; axis++) {
            if (tile[axis] < size[axis] && weights[axis] * tile[axis] < shortest) {
                best = axis;
                shortest = weights[axis] * tile[axis];
            }
        }
        tile[best] *= 2;
    }
    return imcl_divide_up(size[0], tile[0]) * imcl_divide_up(size[1], tile[1]) *
           imcl_divide_up(size[2], tile[2]);
}
