// A ball's dilation is a threshold of the distance to the mask.
#include "imcl/morphology.h"
#include "imcl/distance.h"
#include "ops/detach.h"
#include "ops/distance/transform.h"
#include "ops/masks/masks.h"

#include <float.h>
#include <math.h>

typedef struct ball_job {
    imcl_image *input, *squares, *between, *sites;
    float reach; // the greatest squared distance within the ball
} ball_job;

// The slack covers the distances' rounding, and spacings that were stored as floats.
static imcl_status find_reach(const char *operation, const char *name, double radius,
                              ball_job *job) {
    if (!(radius >= 0))
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: %s is %g; it must be 0 or more", operation, name,
                         radius);
    job->reach = (float)fmin(radius * radius * (1 + 2e-6), FLT_MAX);
    return IMCL_OK;
}

static imcl_status sweep_ball(const ball_job *job, imcl_image *mask, bool dilates,
                              imcl_image *result) {
    imcl_distance_job to_sites = {.context = imcl_image_context(mask),
                                  .mask = mask,
                                  .distances = result,
                                  .params = {.invert = dilates, .squared = true},
                                  .cuts = true,
                                  .cut = {job->reach, !dilates}};
    IMCL_TRY(imcl_distance_make_plan(&mask->layout, IMCL_F32, &to_sites.plan));
    return imcl_distance_transform(to_sites);
}

static imcl_status run_morphology(ball_job *job, imcl_image *result,
                                  const imcl_morphology_params *params) {
    const imcl_morphology_kind kind = params->kind;
    IMCL_TRY(imcl_check_mask_input("morphology", job->input, 35));
    IMCL_TRY(imcl_check_mask_output("morphology", result, job->input));
    IMCL_TRY(find_reach("morphology", "radius", params->radius, job));
    if ((unsigned)kind > IMCL_CLOSING)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "morphology: kind is %d, which is unknown",
                         (int)kind);
    if (kind == IMCL_DILATION || kind == IMCL_EROSION)
        return sweep_ball(job, job->input, kind == IMCL_DILATION, result);
    IMCL_TRY(imcl_borrow_like(job->input, IMCL_U8, 1, &job->between));
    IMCL_TRY(sweep_ball(job, job->input, kind == IMCL_CLOSING, job->between));
    return sweep_ball(job, job->between, kind == IMCL_OPENING, result);
}

static imcl_status end_call(const ball_job *job, imcl_status status) {
    imcl_image_release(job->squares);
    imcl_image_release(job->between);
    imcl_image_release(job->sites);
    return imcl_call_end(imcl_image_context(job->input), status);
}

imcl_status imcl_morphology(imcl_image *mask, imcl_image *result,
                            const imcl_morphology_params *params) {
    IMCL_REQUIRE("morphology", mask);
    IMCL_REQUIRE("morphology", result);
    imcl_morphology_params own = IMCL_MORPHOLOGY_DEFAULTS;
    IMCL_TRY(imcl_params_merge("morphology", params, &own));
    ball_job job = {.input = mask};
    imcl_operation_begin(imcl_image_context(mask), "morphology");
    return end_call(&job, run_morphology(&job, result, &own));
}

static imcl_status take_nearest(const void *state, imcl_image *grown) {
    const ball_job *job = state;
    const int64_t voxels = imcl_layout_pixels(&grown->layout);
    imcl_defines defines = {""};
    imcl_define_type(&defines, "LABEL", imcl_type_bits(grown->layout.type));
    imcl_define_type(&defines, "SITE", job->sites->layout.type);
    imcl_define_index(&defines, voxels);
    const imcl_kernel kernel = {"#include \"imcl/masks/grow.cl\"", defines.text, "take_nearest"};
    const imcl_arg args[] = {imcl_arg_image(job->input, IMCL_READ),
                             imcl_arg_image(job->squares, IMCL_READ),
                             imcl_arg_image(job->sites, IMCL_READ), imcl_arg_f32(job->reach),
                             imcl_arg_image(grown, IMCL_DISCARD)};
    return imcl_launch_items(imcl_image_context(grown), &kernel, voxels, args, IMCL_COUNT(args));
}

static imcl_status run_growth(ball_job *job, imcl_image *grown, const imcl_grow_params *params) {
    const imcl_layout *layout = &job->input->layout;
    IMCL_TRY(imcl_check_mask_input("grow labels", job->input, 35));
    IMCL_TRY(imcl_check_output("grow labels", "output", grown, job->input, 1));
    IMCL_TRY(find_reach("grow labels", "distance", params->distance, job));
    if (grown->layout.type != layout->type)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT,
                         "grow labels: output is %s; it must be %s, as input is",
                         imcl_type_name(grown->layout.type), imcl_type_name(layout->type));
    const bool is_small = imcl_layout_longest(layout) <= INT16_MAX;
    const imcl_distance_params to_labels = {sizeof to_labels, .invert = true, .squared = true};
    IMCL_TRY(imcl_borrow_like(job->input, IMCL_F32, 1, &job->squares));
    IMCL_TRY(
        imcl_borrow_like(job->input, is_small ? IMCL_I16 : IMCL_I32, layout->axes, &job->sites));
    IMCL_TRY(imcl_distance(job->input, job->squares, job->sites, &to_labels));
    return imcl_write_apart(imcl_images_overlap(job->input, grown), grown, take_nearest, job);
}

imcl_status imcl_grow_labels(imcl_image *labels, imcl_image *grown,
                             const imcl_grow_params *params) {
    IMCL_REQUIRE("grow labels", labels);
    IMCL_REQUIRE("grow labels", grown);
    imcl_grow_params own = IMCL_GROW_DEFAULTS;
    IMCL_TRY(imcl_params_merge("grow labels", params, &own));
    ball_job job = {.input = labels};
    imcl_operation_begin(imcl_image_context(labels), "grow labels");
    return end_call(&job, run_growth(&job, grown, &own));
}
