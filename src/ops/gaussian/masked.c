#include "ops/defines.h"
#include "ops/gaussian/filter.h"
#include "ops/gaussian/job.h"
#include "ops/tuning.h"

#include <math.h>

// Half of the weight that a sample gives to itself, but well above the weights' rounding errors.
static float least_own_weight(const imcl_gaussian_setup *setup) {
    float weight = 0.5F;
    for (int axis = 0; axis < 3; axis++)
        if (imcl_filter_smooths(&setup->grid, axis, &setup->params))
            weight *= imcl_design_filter(&setup->grid, axis, 0, &setup->params).filter.of_sample;
    return fmaxf(weight, 1e-4F);
}

static imcl_status launch_masked(imcl_gaussian_job *job) {
    const imcl_gaussian_params *params = &job->setup.params;
    const int64_t pixels = imcl_layout_pixels(&job->setup.grid);
    imcl_image *products = NULL, *weights = NULL;
    IMCL_TRY(imcl_gaussian_borrow(job, &products));
    IMCL_TRY(imcl_gaussian_borrow(job, &weights));
    if (imcl_type_is_float(job->input->layout.type))
        IMCL_TRY(imcl_gaussian_watch(job));

    imcl_defines defines = {""};
    imcl_define_type(&defines, "INPUT", job->input->layout.type);
    imcl_define_type(&defines, "OUTPUT", job->output->layout.type);
    imcl_define_index(&defines, pixels);
    imcl_define(&defines, "HAS_MASK", job->mask != NULL);
    imcl_define_mask(&defines, job->mask ? job->mask->layout.type : IMCL_U8);
    imcl_kernel kernel = {"#include \"imcl/gaussian/masked.cl\"", defines.text, "weigh_samples"};
    imcl_arg args[] = {imcl_arg_image(job->input, IMCL_READ),
                       imcl_arg_image(job->mask, IMCL_READ),
                       imcl_arg_image(products, IMCL_WRITE),
                       imcl_arg_image(weights, IMCL_WRITE),
                       imcl_arg_image(job->output, IMCL_DISCARD),
                       imcl_arg_f32(params->fills_only ? INFINITY : least_own_weight(&job->setup)),
                       imcl_arg_f32((float)params->least_weight)};
    IMCL_TRY(imcl_launch_items(job->context, &kernel, pixels, args, 4));
    IMCL_TRY(imcl_gaussian_filter(job, products, products));
    IMCL_TRY(imcl_gaussian_filter(job, weights, weights));
    kernel.name = "divide_by_weights";
    return imcl_launch_items(job->context, &kernel, pixels, args, IMCL_COUNT(args));
}

imcl_status imcl_gaussian_masked(imcl_image *input, imcl_image *mask, imcl_image *output,
                                 const imcl_gaussian_params *params) {
    imcl_gaussian_job job = {
        .name = "masked gaussian", .input = input, .mask = mask, .output = output};
    return imcl_gaussian_run(&job, params, launch_masked);
}
