// Up the pyramids and down again: start from the frames, reduce, collapse, and finish at full size.
#include "ops/fusion/plan.h"
#include "runtime/mailbox.h"

// bracket_view in cl/fusion/frames.cl, which has only as many frames as there are slots.
typedef struct imcl_bracket {
    cl_ulong types;
    imcl_sheet_view weights;
    cl_int width, height, count;
    cl_float exponents[3];
    struct frame_view {
        cl_uint offset[2];
        cl_int steps[3];
    } frames[IMCL_MAX_FRAMES];
} imcl_bracket;

// Parameters take registers on AMD's and Intel's GPUs, so a usual bracket gets fewer slots.
enum { FEW_SLOTS = 8, MOST_OTHER_ARGS = 7 };

typedef struct launches {
    imcl_context *context;
    const imcl_fusion_job *job;
    imcl_fusion_plan plan;
    cl_mem planes;
    imcl_defines of_planes, of_frames;
    imcl_bracket bracket;
    size_t slots;
    imcl_arg args[IMCL_MAX_FRAMES + MOST_OTHER_ARGS]; // of the kernels that read the frames
    bool may_fault;
} launches;

// Gives what the frames have in common.
static imcl_sheet describe_frames(launches *all) {
    imcl_sheet common = {0};
    for (int i = 0; i < (int)all->slots; i++) {
        imcl_image *frame = i < all->job->count ? all->job->frames[i] : NULL;
        all->args[i] = imcl_arg_image_buffer(frame, IMCL_READ);
        if (!frame)
            continue;
        const imcl_sheet own = imcl_sheet_of(frame, frame->layout.channels, &all->plan.grid, false);
        common.type = i == 0 || own.type == common.type ? own.type : IMCL_SHEET_MIXED;
        common.order = i == 0 || own.order == common.order ? own.order : IMCL_SCATTERED;
        all->may_fault = all->may_fault || own.type == IMCL_SHEET_F32;
        const uint64_t offset = (uint64_t)own.view.offset;
        all->bracket.frames[i] =
            (struct frame_view){{(cl_uint)offset, (cl_uint)(offset >> 32)},
                                {own.view.step, own.view.pitch, own.view.channel_step}};
        all->bracket.types |= (cl_ulong)own.type << 2 * i;
    }
    return common;
}

static void describe(launches *all) {
    const imcl_fusion_job *job = all->job;
    const imcl_fusion_params *params = &job->params;
    const imcl_sheet weights = imcl_sheet_of(job->weights, 1, &all->plan.grid, false);
    all->may_fault = job->weights && weights.type == IMCL_SHEET_F32;
    all->bracket = (imcl_bracket){.weights = weights.view,
                                  .width = (cl_int)all->plan.sizes[0][0],
                                  .height = (cl_int)all->plan.sizes[0][1],
                                  .count = job->count,
                                  .exponents = {(float)params->contrast, (float)params->saturation,
                                                (float)params->exposedness}};
    all->slots = job->count <= FEW_SLOTS ? FEW_SLOTS : IMCL_MAX_FRAMES;
    const imcl_sheet frames = describe_frames(all);
    all->args[all->slots] = imcl_arg_image_buffer(job->weights, IMCL_READ);
    all->args[all->slots + 1] = imcl_arg_bytes(
        &all->bracket, offsetof(imcl_bracket, frames) + all->slots * sizeof *all->bracket.frames);

    all->of_planes = imcl_sheet_defines(&all->plan.tuning, job->frames[0]->layout.channels);
    imcl_define(&all->of_planes, "PLANE_ORDER", (int)all->plan.plane_order);
    all->of_frames = all->of_planes;
    imcl_define(&all->of_frames, "SLOTS", (int)all->slots);
    imcl_define_sheet(&all->of_frames, "FRAME_TYPE", "FRAME_ORDER", &frames);
    imcl_define_sheet(&all->of_frames, "WEIGHTS_TYPE", "WEIGHTS_ORDER", &weights);
    imcl_define(&all->of_frames, "HAS_OWN_WEIGHTS", job->weights != NULL);
    imcl_define(&all->of_frames, "IS_LIVE", params->weighting == IMCL_WEIGHTING_LIVE);
    imcl_define(&all->of_frames, "HAS_POWERS", params->contrast != 1 || params->saturation != 1);
}

static imcl_status start(launches *all) {
    const imcl_fusion_plan *plan = &all->plan;
    imcl_defines defines = all->of_frames;
    imcl_define(&defines, "CELLS", plan->tuning.start_cells);
    const imcl_kernel kernel = {"#include \"imcl/fusion/start.cl\"", defines.text,
                                "start_pyramids"};
    size_t count = all->slots + 2;
    all->args[count++] = imcl_arg_buffer(all->planes);
    all->args[count++] = imcl_arg_i32(plan->lanes);
    all->args[count++] = imcl_arg_i32(plan->rows);
    return imcl_launch_groups(all->context, &kernel, plan->start_groups, plan->tuning.block_group,
                              all->args, count);
}

static imcl_tiling tile_level(const launches *all, int level, bool is_reduced) {
    const imcl_tuning *tuning = &all->plan.tuning;
    return imcl_tile_blocks(tuning, all->plan.sizes[level],
                            is_reduced ? 2 * tuning->reduce_rows : IMCL_BLOCK_ROWS);
}

// From this level up, one group does each plane sooner than more launches would.
static int first_small_level(const launches *all, bool is_reduced) {
    int level = 1;
    while (level < all->plan.top &&
           tile_level(all, level, is_reduced).tiles > all->plan.tuning.small_tiles)
        level++;
    return level;
}

static imcl_status launch_levels(const launches *all, bool is_reduced, int first, int last) {
    const imcl_tiling tiling = tile_level(all, first, is_reduced);
    const imcl_kernel kernel = {"#include \"imcl/fusion/levels.cl\"", all->of_planes.text,
                                is_reduced ? "reduce_levels" : "collapse_levels"};
    const cl_int size[2] = {all->bracket.width, all->bracket.height};
    const imcl_arg args[] = {imcl_arg_buffer(all->planes),
                             imcl_arg_bytes(size, sizeof size),
                             imcl_arg_i32(all->job->count),
                             imcl_arg_i32(first),
                             imcl_arg_i32(last),
                             imcl_arg_i32(tiling.width_bits),
                             imcl_arg_i32(all->plan.top)};
    const size_t group = (size_t)all->plan.tuning.block_group;
    const size_t groups = last - first > is_reduced ? 1 : (size_t)tiling.tiles;
    const int planes = all->job->count * (1 + all->job->frames[0]->layout.channels);
    const imcl_grid grid = {{groups * group, is_reduced ? (size_t)planes : 1}, {group}};
    return imcl_launch(all->context, &kernel, &grid, args, IMCL_COUNT(args) - is_reduced);
}

static imcl_status reduce_and_collapse(const launches *all) {
    const int top = all->plan.top;
    int small = first_small_level(all, true);
    for (int level = 1; level <= small && level < top; level++)
        IMCL_TRY(launch_levels(all, true, level, level == small ? top : level + 1));
    small = first_small_level(all, false);
    for (int level = small; level >= 1; level--)
        IMCL_TRY(launch_levels(all, false, level, level == small ? top : level));
    return IMCL_OK;
}

static imcl_status finish(launches *all, imcl_image *output) {
    const bool is_map = all->job->is_map;
    const imcl_tuning *tuning = &all->plan.tuning;
    const imcl_sheet sheet =
        imcl_sheet_of(output, is_map ? 1 : output->layout.channels, &all->plan.grid, false);
    imcl_defines defines = all->of_frames;
    imcl_define_sheet(&defines, "OUTPUT_TYPE", "OUTPUT_ORDER", &sheet);
    imcl_define(&defines, "IS_MAP", is_map);
    imcl_define(&defines, "HAS_PYRAMID", all->plan.top > 0);
    imcl_define(&defines, "MAY_FAULT", all->may_fault);
    const imcl_kernel kernel = {"#include \"imcl/fusion/finish.cl\"", defines.text,
                                is_map ? "map_weights" : "finish_picture"};
    cl_mem mailbox = NULL;
    if (all->may_fault)
        IMCL_TRY(imcl_mailbox(all->context, &mailbox));
    const imcl_tiling tiling = tile_level(all, 0, false);
    size_t count = all->slots + 2;
    all->args[count++] = imcl_arg_image_buffer(output, IMCL_DISCARD);
    all->args[count++] = imcl_arg_bytes(&sheet.view, sizeof sheet.view);
    all->args[count++] = imcl_arg_buffer(mailbox);
    all->args[count++] = imcl_arg_buffer(all->planes);
    all->args[count++] = imcl_arg_i32(tiling.width_bits);
    IMCL_TRY(imcl_launch_groups(all->context, &kernel, tiling.tiles, tuning->block_group, all->args,
                                count));
    if (all->may_fault)
        imcl_mailbox_watch(all->context, "fusion: the input has a NaN, an infinity, a negative "
                                         "weight, or values that overflow f32");
    return IMCL_OK;
}

imcl_status imcl_fusion_launch(const imcl_fusion_job *job, imcl_image *output) {
    imcl_context *context = imcl_image_context(output);
    launches all = {.context = context, .job = job, .plan = imcl_plan_fusion(context, job)};
    describe(&all);
    if (all.plan.top > 0) {
        IMCL_TRY(imcl_scratch(context, all.plan.plane_bytes, &all.planes));
        IMCL_TRY(start(&all));
        IMCL_TRY(reduce_and_collapse(&all));
    }
    return finish(&all, output);
}
