#include "ops/fusion/plan.h"
#include "imcl/pyramid.h"

enum { SCRATCH_PER_PIXEL_AND_FRAME = 8, FEWEST_LANES = 16 };

// With each row padded to a multiple of `run`.
static size_t plane_bytes(const imcl_fusion_plan *plan, const imcl_fusion_job *job, int run) {
    const int channels = job->frames[0]->layout.channels, colours = channels < 3 ? 1 : 3;
    const int64_t planes = imcl_max(job->count, colours) + (int64_t)job->count * channels;
    int64_t samples = 0;
    for (int level = 1; level <= plan->top; level++)
        samples += imcl_divide_up(plan->sizes[level][0], run) * run * plan->sizes[level][1];
    return (size_t)(samples * planes) * sizeof(cl_float);
}

// Padded rows are read faster, but would take too much of a narrow image.
static void plan_planes(imcl_fusion_plan *plan, const imcl_fusion_job *job) {
    const int64_t allowed =
        plan->sizes[0][0] * plan->sizes[0][1] * job->count * SCRATCH_PER_PIXEL_AND_FRAME;
    const int run = plan->tuning.row_span;
    const size_t margins = (size_t)(plan->top + 1) * (size_t)run * sizeof(cl_float);
    const size_t padded = plane_bytes(plan, job, run) + margins;
    const int64_t first_plane = imcl_divide_up(plan->sizes[1][0], run) * run * plan->sizes[1][1];
    const bool fits = padded <= (size_t)allowed && first_plane <= INT32_MAX / (int)sizeof(cl_float);
    plan->plane_order = fits ? IMCL_PADDED : IMCL_SCATTERED;
    plan->plane_bytes = plan->plane_order == IMCL_PADDED ? padded : plane_bytes(plan, job, 1);
}

// A team spends two cells of each frame and two steps on its borders, so its band should be large;
// but there must be enough groups to fill the device.
static void plan_start(imcl_fusion_plan *plan, int frames, unsigned compute_units) {
    const imcl_tuning *tuning = &plan->tuning;
    const int64_t spans = imcl_divide_up(plan->sizes[0][0], tuning->row_span);
    const int64_t height = plan->sizes[1][1];
    const int64_t bands = imcl_divide_up(spans, tuning->start_cells / frames - 2);
    plan->lanes = (int)imcl_divide_up(spans, bands) + 2;
    const int teams = tuning->start_cells / (plan->lanes * frames);
    const int64_t wanted = (int64_t)compute_units * tuning->start_groups * teams;
    const int64_t rows = imcl_divide_up(height, imcl_max(wanted / bands, 1));
    plan->rows = (int)imcl_min(imcl_max(rows, tuning->fewest_rows), tuning->most_rows);
    plan->rows = (int)imcl_min(plan->rows, height);
    plan->start_groups = imcl_divide_up(bands * imcl_divide_up(height, plan->rows), teams);
}

// With many frames, a team in a small group would be mostly borders.
static imcl_tuning tuning_for_frames(const imcl_context *context, int frames) {
    imcl_tuning tuning = imcl_tuning_for(context);
    if (tuning.start_cells >= frames * FEWEST_LANES)
        return tuning;
    // Only a CPU's lone item can keep more cells than its group has items without slowing down.
    const size_t meeting_bytes =
        (size_t)(2 * tuning.row_span + 2 * (IMCL_SHEET_CHANNELS + 1)) * sizeof(cl_float);
    const int most =
        imcl_halve_to_fit(2 * tuning.start_cells, meeting_bytes, context->device.local_bytes);
    tuning.block_group = tuning.tile_group;
    tuning.start_cells =
        (int)imcl_max(tuning.start_cells, tuning.tile_group > 1 ? tuning.tile_group : most);
    tuning.tile_blocks = (int)imcl_max(tuning.tile_blocks, tuning.tile_group);
    return tuning;
}

imcl_fusion_plan imcl_plan_fusion(const imcl_context *context, const imcl_fusion_job *job) {
    const imcl_layout *layout = &job->frames[0]->layout;
    imcl_fusion_plan plan = {.tuning = tuning_for_frames(context, job->count)};
    plan.grid =
        imcl_sheet_grid_for(job->frames[0], plan.tuning.row_span, plan.tuning.least_fused_row);
    if (!job->is_map)
        plan.top = (int)imcl_min(job->params.levels, imcl_pyramid_levels(layout)) - 1;
    for (int level = 0; level < IMCL_MAX_LEVELS; level++)
        for (int axis = 0; axis < 2; axis++)
            plan.sizes[level][axis] = imcl_divide_up(plan.grid.size[axis], INT64_C(1) << level);
    plan_planes(&plan, job);
    plan_start(&plan, job->count, context->device.compute_units);
    return plan;
}
