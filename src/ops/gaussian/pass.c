#include "ops/gaussian/pass.h"
#include "ops/defines.h"
#include "ops/gaussian/filter.h"
#include "ops/gaussian/plan.h"
#include "ops/tuning.h"
#include "runtime/mailbox.h"

#include <math.h>
#include <stdlib.h>

static imcl_defines team_defines(const imcl_gaussian_teams *teams, int simd, bool is_along) {
    imcl_defines defines = {""};
    imcl_define(&defines, "LINES", teams->lines);
    imcl_define(&defines, "CHUNKS", teams->chunks);
    imcl_define(&defines, "SIMD", simd);
    imcl_define(&defines, "IS_ALONG", is_along);
    return defines;
}

// The kernels' addresses are cheaper if a sample's neighbour is near, or next to it.
static void define_steps(imcl_defines *defines, const imcl_gaussian_pass *pass, int chunks) {
    const imcl_image *const images[] = {pass->input, pass->output, pass->partial};
    bool is_dense = true, is_near = true;
    for (size_t i = 0; i < IMCL_COUNT(images) && images[i]; i++) {
        const imcl_layout layout = imcl_image_device_layout(images[i]);
        is_dense = is_dense && layout.stride[pass->axis] == (int64_t)imcl_type_size(layout.type);
        is_near = is_near && llabs(layout.stride[pass->axis]) <= INT32_MAX / chunks;
    }
    imcl_define(defines, "IS_DENSE", is_dense);
    imcl_define_type(defines, "STEP", is_near ? IMCL_I32 : IMCL_I64);
}

static imcl_defines pass_defines(const imcl_gaussian_pass *pass, const imcl_gaussian_plan *plan) {
    imcl_defines defines = team_defines(&plan->teams, plan->simd, plan->is_along);
    define_steps(&defines, pass, plan->teams.chunks);
    imcl_define(&defines, "CHUNK", plan->room);
    imcl_define(&defines, "ALONG", pass->axis);
    imcl_define(&defines, "FAST", plan->line_axes[0]);
    imcl_define(&defines, "MIDDLE", plan->line_axes[1]);
    imcl_define(&defines, "SLOW", plan->line_axes[2]);
    imcl_define_type(&defines, "INPUT", pass->input->layout.type);
    imcl_define_type(&defines, "OUTPUT", pass->output->layout.type);
    imcl_define(&defines, "OUTPUT_IS_FLOAT", imcl_type_is_float(pass->output->layout.type));
    imcl_define(&defines, "JOIN", (int)pass->join);
    imcl_define(&defines, "IS_MAGNITUDE", pass->is_magnitude);
    return defines;
}

static imcl_status launch_teams(imcl_context *context, const imcl_kernel *kernel,
                                const imcl_gaussian_teams *teams, const imcl_arg *args,
                                size_t arg_count) {
    return imcl_launch_groups(context, kernel, teams->groups, teams->lines * teams->chunks, args,
                              arg_count);
}

static imcl_status carry_joints(imcl_context *context, const imcl_gaussian_plan *plan,
                                const imcl_filter_design *design, cl_mem joints) {
    const int64_t block = (int64_t)plan->cut.chunk * plan->teams.chunks,
                  count = plan->cut.blocks - 1;
    // A state that dies out within a block has nothing to carry.
    if (count == 1 || (design->reach < (double)block && !context->prepare_depth))
        return IMCL_OK;
    const int64_t each = imcl_divide_up(count, plan->joint_teams.chunks);
    const imcl_leap by_block = imcl_make_change(design, block);
    const imcl_ladder by_run = imcl_make_ladder(design, block * each);
    const imcl_defines defines = team_defines(&plan->joint_teams, 1, false);
    const imcl_kernel kernel = {"#include \"imcl/gaussian/joints.cl\"", defines.text,
                                "carry_joints"};
    const imcl_arg args[] = {
        imcl_arg_buffer(joints),
        imcl_arg_u32(plan->cut.lines),
        imcl_arg_u32((uint32_t)count),
        imcl_arg_u32((uint32_t)each),
        imcl_arg_u32((uint32_t)fmin(ceil(design->reach / (double)block), (double)each)),
        imcl_arg_bytes(&by_block, sizeof by_block),
        imcl_arg_bytes(&by_run, sizeof by_run)};
    return launch_teams(context, &kernel, &plan->joint_teams, args, IMCL_COUNT(args));
}

static imcl_status launch(imcl_context *context, const imcl_gaussian_setup *setup,
                          const imcl_gaussian_pass *pass) {
    const imcl_gaussian_plan plan = imcl_gaussian_make_plan(pass->input, pass->axis);
    const imcl_filter_design design =
        imcl_design_filter(&setup->grid, pass->axis, pass->order, &setup->params);
    const imcl_ladder ladder = imcl_make_ladder(&design, plan.cut.chunk);
    const size_t lines = plan.cut.lines, joint_count = plan.cut.blocks - 1;
    cl_mem joints = NULL, references = NULL;
    if (joint_count) {
        IMCL_TRY(imcl_scratch(context, 2 * joint_count * lines * sizeof(cl_float4), &joints));
        IMCL_TRY(imcl_scratch(context, lines * sizeof(cl_float), &references));
    }

    const imcl_defines defines = pass_defines(pass, &plan);
    imcl_kernel kernel = {"#include \"imcl/gaussian/pass.cl\"", defines.text, "sum_blocks"};
    enum { SHARED_ARGS = 6 };
    imcl_arg args[SHARED_ARGS + 3] = {imcl_arg_image(pass->input, IMCL_READ),
                                      imcl_arg_bytes(&plan.cut, sizeof plan.cut),
                                      imcl_arg_bytes(&design.filter, sizeof design.filter),
                                      imcl_arg_bytes(&ladder, sizeof ladder),
                                      imcl_arg_buffer(joints),
                                      imcl_arg_buffer(references),
                                      imcl_arg_u32((uint32_t)fmin(ceil(design.reach), INT32_MAX))};
    if (joint_count) {
        IMCL_TRY(launch_teams(context, &kernel, &plan.teams, args, SHARED_ARGS + 1));
        IMCL_TRY(carry_joints(context, &plan, &design, joints));
    }
    kernel.name = "filter_blocks";
    args[SHARED_ARGS] = imcl_arg_image(pass->partial, IMCL_READ);
    args[SHARED_ARGS + 1] = imcl_arg_image(pass->output, IMCL_DISCARD);
    args[SHARED_ARGS + 2] = imcl_arg_buffer(setup->mailbox);
    return launch_teams(context, &kernel, &plan.teams, args, IMCL_COUNT(args));
}

typedef struct pass_job {
    const imcl_gaussian_setup *setup;
    imcl_gaussian_pass pass;
} pass_job;

static imcl_status filter_lines(void *data, const imcl_slab *slab) {
    pass_job *job = data;
    job->pass.input = slab->parts.inputs[0];
    job->pass.partial = slab->parts.inputs[1];
    job->pass.output = slab->parts.outputs[0];
    imcl_context *context = imcl_image_context(job->pass.input);
    IMCL_RETRY(context, launch(context, job->setup, &job->pass));
    if (job->setup->mailbox)
        imcl_mailbox_watch(context, "gaussian: the input has a NaN or an infinity, which "
                                    "imcl_gaussian_masked would skip, or values that overflow f32");
    return IMCL_OK;
}

imcl_status imcl_gaussian_step(const imcl_gaussian_setup *setup, imcl_sweep *sweep) {
    if (setup->is_in_slabs)
        return imcl_sweep_run(sweep);
    const imcl_slab all = imcl_one_slab(&sweep->images);
    return sweep->step(sweep->job, &all);
}

imcl_status imcl_gaussian_launch(const imcl_gaussian_setup *setup, const imcl_gaussian_pass *pass) {
    pass_job job = {setup, *pass};
    imcl_sweep sweep = {{{pass->input, pass->partial}, {pass->output}}, .step = filter_lines, &job};
    sweep.before[pass->axis] = IMCL_WHOLE_LINES;
    return imcl_gaussian_step(setup, &sweep);
}
