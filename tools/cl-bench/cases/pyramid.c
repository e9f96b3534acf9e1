#include "case.h"
#include "common/report.h"
#include "reference/fusion.h"

#include <stdlib.h>

#define TOLERANCE 1e-6

// The input is the picture as f32. It is reduced, or has its reduction expanded and added or
// subtracted.
static const bench_case cases[] = {
    {{8192, 8192}, PICTURE_NOISE, "reduce"},
    {{8192, 8192}, PICTURE_NOISE, "subtract"},
    {{0}, PICTURE_NOISE, NULL},
};
static const bench_case checks[] = {
    {{1283, 1021}, PICTURE_NOISE, "reduce"},
    {{1280, 1024}, PICTURE_NOISE, "subtract"},
    {{643, 511}, PICTURE_NOISE, "add"},
    {{0}, PICTURE_NOISE, NULL},
};

static imcl_status create_images(workload *work) {
    const imcl_layout coarse = imcl_pyramid_coarser(&work->picture.layout, IMCL_F32);
    imcl_context *context = imcl_image_context(work->input);
    imcl_status status = imcl_image_create_like(work->input, IMCL_F32, &work->sources[0]);
    if (status == IMCL_OK)
        status = imcl_convert(work->input, work->sources[0]);
    if (status != IMCL_OK || has_word(work->spec, "reduce"))
        return status == IMCL_OK ? add_output(work, &coarse) : status;
    status = imcl_image_create(context, &coarse, &work->sources[1]);
    if (status == IMCL_OK)
        status = imcl_pyramid_reduce(work->sources[0], work->sources[1]);
    return status == IMCL_OK ? add_output_of(work, IMCL_F32) : status;
}

static imcl_status run(workload *work) {
    if (has_word(work->spec, "reduce"))
        return imcl_pyramid_reduce(work->sources[0], work->outputs[0]);
    return (has_word(work->spec, "add") ? imcl_pyramid_expand_add : imcl_pyramid_expand_subtract)(
        work->sources[0], work->sources[1], work->outputs[0]);
}

static bool is_right(const workload *work, void *const results[MAX_OUTPUTS]) {
    const bool is_reduced = has_word(work->spec, "reduce");
    plane fine = plane_of(&work->picture.layout, work->picture.pixels, 0, 1);
    plane coarse = reference_reduce(fine);
    if (!is_reduced)
        reference_expand(coarse, has_word(work->spec, "add") ? 1 : -1, fine);
    free(is_reduced ? fine.values : coarse.values);
    const double difference = difference_from(imcl_image_layout(work->outputs[0]), results[0], 1,
                                              is_reduced ? &coarse : &fine);
    return difference <= TOLERANCE || FAIL("the result is off by %g", difference);
}

const operation pyramid_operation = {"pyramid",     cases, checks,   is_2d, NULL,
                                     create_images, run,   is_right, NULL};
