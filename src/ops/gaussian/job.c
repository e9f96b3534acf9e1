#include "ops/gaussian/job.h"
#include "imcl/convert.h"
#include "ops/check.h"
#include "ops/detach.h"
#include "ops/gaussian/filter.h"
#include "runtime/mailbox.h"
#include "runtime/slabs.h"

#include <float.h>
#include <math.h>
#include <string.h>

static imcl_status check_axis(const imcl_gaussian_job *job, int axis) {
    const imcl_layout *grid = &job->input->layout;
    const double sigma = job->setup.params.sigma[axis];
    const int order = job->setup.params.order[axis];
    const char name = "xyz"[axis];
    if (!(sigma >= 0))
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: sigma along %c is %g; it must be 0 or more",
                         job->name, name, sigma);
    if (order < 0 || order > (job->takes_order ? 2 : 0))
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: the order along %c is %d; it must be %s",
                         job->name, name, order, job->takes_order ? "0, 1 or 2" : "0");
    if (order && axis >= grid->axes)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: the order along %c is %d, but the input is %dD",
                         job->name, name, order, grid->axes);
    if (order && sigma == 0)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT,
                         "%s: the order along %c is %d, but sigma 0 skips that axis; a tiny sigma "
                         "gives the plain difference",
                         job->name, name, order);
    if ((order || job->terms_order == 2) && !imcl_type_is_signed(job->output->layout.type))
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: output is %s; a derivative needs a signed type",
                         job->name, imcl_type_name(job->output->layout.type));
    const int highest = order + job->terms_order;
    if (highest && sigma > 0 && axis < grid->axes &&
        imcl_design_filter(grid, axis, highest, &job->setup.params).filter.grow == FLT_MAX)
        return IMCL_FAIL(IMCL_ERROR_LIMIT,
                         "%s: with a spacing of %g along %c, a derivative's scale overflows f32",
                         job->name, grid->spacing[axis], name);
    const int64_t samples = imcl_layout_pixels(grid) * grid->channels;
    const bool has_pass = order || job->terms_order || grid->size[axis] > 1;
    if (samples > INT64_C(1) << 35 || grid->size[axis] > 2000000000 ||
        (has_pass && samples / grid->size[axis] > INT64_C(4000000000)))
        return IMCL_FAIL(IMCL_ERROR_LIMIT,
                         "%s: input is %s; the limits are 2^35 samples, 2e9 along an axis, and 4e9 "
                         "lines along one",
                         job->name, imcl_layout_size_text(grid).text);
    return IMCL_OK;
}

static imcl_status check_params(const imcl_gaussian_job *job) {
    const imcl_gaussian_params *params = &job->setup.params;
    bool has_axis = false;
    for (int axis = 0; axis < 3; axis++) {
        IMCL_TRY(check_axis(job, axis));
        has_axis = has_axis || (axis < job->input->layout.axes && params->sigma[axis] > 0);
    }
    if (job->terms_order && !has_axis)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: sigma is 0 along every axis", job->name);
    if (!(params->least_weight >= 0 && params->least_weight <= 1))
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: least_weight is %g; it must be from 0 to 1",
                         job->name, params->least_weight);
    return IMCL_OK;
}

static imcl_status check(const imcl_gaussian_job *job) {
    IMCL_TRY(imcl_image_check(job->context, job->name, "input", job->input, IMCL_READ));
    IMCL_TRY(imcl_check_output(job->name, "output", job->output, job->input,
                               job->input->layout.channels));
    IMCL_TRY(imcl_check_computable(job->name, "input", job->input));
    IMCL_TRY(imcl_check_computable(job->name, "output", job->output));
    IMCL_TRY(check_params(job));
    if (!job->mask)
        return IMCL_OK;
    IMCL_TRY(imcl_check_beside(job->name, "mask", job->mask, job->input, IMCL_READ));
    return imcl_check_input(job->name, "mask", job->mask);
}

static imcl_gaussian_job job_for(const imcl_gaussian_job *model, const imcl_operands *images) {
    imcl_gaussian_job job = *model;
    job.input = images->inputs[0];
    job.mask = images->inputs[1];
    job.output = images->outputs[0];
    job.setup.grid = job.input->layout;
    return job;
}

static imcl_status filter(imcl_gaussian_job *job, const imcl_slab *slab) {
    imcl_image *output = job->output;
    if (!memcmp(job->input->layout.size, slab->size, sizeof slab->size)) {
        IMCL_TRY(imcl_detach(&job->input, output, &job->borrowed[job->borrowed_count++]));
        if (job->mask)
            IMCL_TRY(imcl_detach(&job->mask, output, &job->borrowed[job->borrowed_count++]));
        return job->launch(job);
    }
    IMCL_TRY(
        imcl_borrow_like(job->input, output->layout.type, output->layout.channels, &job->output));
    job->borrowed[job->borrowed_count++] = job->output;
    IMCL_TRY(job->launch(job));
    imcl_image without_margins = imcl_image_part(job->output, slab->margin, slab->size);
    return imcl_convert(&without_margins, output);
}

static imcl_status filter_slab(void *model, const imcl_slab *slab) {
    imcl_gaussian_job job = job_for(model, &slab->parts);
    const imcl_status status = filter(&job, slab);
    for (int i = 0; i < job.borrowed_count; i++)
        imcl_image_release(job.borrowed[i]);
    return status;
}

// One sweep does it all, if slabs have room for the filter's reach. Else each pass has its own.
static imcl_status filter_in_slabs(void *model, const imcl_operands *images) {
    imcl_gaussian_job job = job_for(model, images);
    imcl_sweep sweep = {*images, .step = filter_slab, model};
    for (int axis = 0; axis < job.setup.grid.axes; axis++) {
        const double sigma = job.setup.params.sigma[axis] / job.setup.grid.spacing[axis];
        const double reach = job.setup.params.sigma[axis] > 0 ? imcl_gaussian_reach(sigma) : 0;
        sweep.before[axis] = sweep.after[axis] = (int64_t)fmin(ceil(reach), IMCL_WHOLE_LINES);
    }
    const imcl_status status = imcl_sweep_plan(&sweep);
    if (status != IMCL_ERROR_MEMORY)
        return status == IMCL_OK ? imcl_sweep_run(&sweep) : status;
    job.setup.is_in_slabs = true;
    return job.launch(&job);
}

static imcl_status run(imcl_gaussian_job *job) {
    IMCL_TRY(check(job));
    return imcl_schedule(&(imcl_divisible){
        {{job->input, job->mask}, {job->output}}, job, filter_slab, filter_in_slabs});
}

imcl_status imcl_gaussian_run(imcl_gaussian_job *job, const imcl_gaussian_params *params,
                              imcl_status (*launch)(imcl_gaussian_job *job)) {
    const imcl_image *input = job->input, *output = job->output;
    IMCL_REQUIRE(job->name, input);
    IMCL_REQUIRE(job->name, output);
    job->context = imcl_image_context(input);
    job->setup = (imcl_gaussian_setup){input->layout, IMCL_GAUSSIAN_DEFAULTS, NULL, false};
    job->launch = launch;
    IMCL_TRY(imcl_params_merge(job->name, params, &job->setup.params));
    imcl_operation_begin(job->context, job->name);
    return imcl_call_end(job->context, run(job));
}

imcl_status imcl_gaussian_borrow(imcl_gaussian_job *job, imcl_image **image) {
    const int channels = job->setup.grid.channels;
    if (job->setup.is_in_slabs)
        return imcl_slabs_borrow(job->input, IMCL_F32, channels, image);
    IMCL_TRY(imcl_borrow_like(job->input, IMCL_F32, channels, image));
    job->borrowed[job->borrowed_count++] = *image;
    return IMCL_OK;
}

imcl_status imcl_gaussian_watch(imcl_gaussian_job *job) {
    return imcl_mailbox(job->context, &job->setup.mailbox);
}
