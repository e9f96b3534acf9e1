#include "ops/gaussian/job.h"
#include "imcl/kernel.h"
#include "ops/check.h"
#include "ops/detach.h"
#include "ops/gaussian/filter.h"
#include "runtime/mailbox.h"

#include <float.h>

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

static imcl_status run(imcl_gaussian_job *job, imcl_status (*launch)(imcl_gaussian_job *job)) {
    IMCL_TRY(check(job));
    IMCL_TRY(imcl_detach(&job->input, job->output, &job->borrowed[job->borrowed_count++]));
    if (job->mask)
        IMCL_TRY(imcl_detach(&job->mask, job->output, &job->borrowed[job->borrowed_count++]));
    return launch(job);
}

imcl_status imcl_gaussian_run(imcl_gaussian_job *job, const imcl_gaussian_params *params,
                              imcl_status (*launch)(imcl_gaussian_job *job)) {
    const imcl_image *input = job->input, *output = job->output;
    IMCL_REQUIRE(job->name, input);
    IMCL_REQUIRE(job->name, output);
    job->context = imcl_image_context(input);
    job->setup = (imcl_gaussian_setup){input->layout, IMCL_GAUSSIAN_DEFAULTS, NULL};
    IMCL_TRY(imcl_params_merge(job->name, params, &job->setup.params));
    imcl_call_begin(job->context, IMCL_CALL_RUN);
    const imcl_status status = run(job, launch);
    for (int i = 0; i < job->borrowed_count; i++)
        imcl_image_release(job->borrowed[i]);
    return imcl_call_end(job->context, status);
}

imcl_status imcl_gaussian_borrow(imcl_gaussian_job *job, imcl_image **image) {
    const imcl_layout *grid = &job->setup.grid;
    const imcl_layout floats = imcl_layout_like(grid, IMCL_F32, grid->channels);
    IMCL_TRY(imcl_scratch_image(job->context, &floats, image));
    job->borrowed[job->borrowed_count++] = *image;
    return IMCL_OK;
}

imcl_status imcl_gaussian_watch(imcl_gaussian_job *job) {
    return imcl_mailbox(job->context, &job->setup.mailbox);
}
