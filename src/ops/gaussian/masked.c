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

typedef struct weighing {
    const imcl_gaussian_job *job;
    bool divides;
} weighing;

static imcl_status weigh(void *data, const imcl_slab *slab) {
    const bool divides = ((const weighing *)data)->divides;
    const imcl_gaussian_job *job = ((const weighing *)data)->job;
    const imcl_gaussian_params *params = &job->setup.params;
    const imcl_operands *parts = &slab->parts;
    const int64_t pixels = imcl_layout_pixels(&parts->inputs[0]->layout);
    imcl_defines defines = {""};
    imcl_define_type(&defines, "INPUT", job->input->layout.type);
    imcl_define_type(&defines, "OUTPUT", job->output->layout.type);
    imcl_define_index(&defines, pixels);
    imcl_define(&defines, "HAS_MASK", job->mask != NULL);
    imcl_define_mask(&defines, job->mask ? job->mask->layout.type : IMCL_U8);
    const imcl_kernel kernel = {"#include \"imcl/gaussian/masked.cl\"", defines.text,
                                divides ? "divide_by_weights" : "weigh_samples"};
    const imcl_arg args[] = {
        imcl_arg_image(parts->inputs[0], IMCL_READ),
        imcl_arg_image(parts->inputs[1], IMCL_READ),
        imcl_arg_image(parts->outputs[1], divides ? IMCL_READ : IMCL_DISCARD),
        imcl_arg_image(parts->outputs[2], divides ? IMCL_READ : IMCL_DISCARD),
        imcl_arg_image(parts->outputs[0], IMCL_DISCARD),
        imcl_arg_f32(params->fill_only ? INFINITY : least_own_weight(&job->setup)),
        imcl_arg_f32((float)params->least_weight)};
    return imcl_launch_items(job->context, &kernel, pixels, args, divides ? IMCL_COUNT(args) : 4);
}

static imcl_status launch_masked(imcl_gaussian_job *job) {
    imcl_image *products = NULL, *weights = NULL;
    IMCL_TRY(imcl_gaussian_borrow(job, &products));
    IMCL_TRY(imcl_gaussian_borrow(job, &weights));
    if (imcl_type_is_float(job->input->layout.type))
        IMCL_TRY(imcl_gaussian_watch(job));
    const imcl_operands images = {{job->input, job->mask}, {job->output, products, weights}};
    IMCL_TRY(imcl_gaussian_step(&job->setup,
                                &(imcl_sweep){images, .step = weigh, &(weighing){job, false}}));
    IMCL_TRY(imcl_gaussian_filter(job, products, products));
    IMCL_TRY(imcl_gaussian_filter(job, weights, weights));
    return imcl_gaussian_step(&job->setup,
                              &(imcl_sweep){images, .step = weigh, &(weighing){job, true}});
}

imcl_status imcl_gaussian_masked(imcl_image *input, imcl_image *mask, imcl_image *output,
                                 const imcl_gaussian_params *params) {
    imcl_gaussian_job job = {
        .name = "masked gaussian", .input = input, .mask = mask, .output = output};
    return imcl_gaussian_run(&job, params, launch_masked);
}
