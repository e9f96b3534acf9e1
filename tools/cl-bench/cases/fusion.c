#include "reference/fusion.h"
#include "case.h"
#include "common/report.h"

#include <math.h>
#include <stdlib.h>

#define TOLERANCE 1e-4

// A variant starts with the frames' count. The result is like them. "blend" makes the weights an
// image, and blends with that.
static const bench_case cases[] = {
    {{1920, 1080}, PICTURE_SCENE, "2-frames"}, {{1920, 1080}, PICTURE_SCENE, "2-frames-live"},
    {{3840, 2160}, PICTURE_SCENE, "3-frames"}, {{3840, 2160}, PICTURE_SCENE, "3-frames-live"},
    {{6000, 4000}, PICTURE_SCENE, "5-frames"}, {{6000, 4000}, PICTURE_SCENE, "5-frames-live"},
    {{3001, 1999}, PICTURE_SCENE, "3-frames"}, {{1280, 720}, PICTURE_SCENE, "32-frames"},
    {{256, 256}, PICTURE_SCENE, "3-frames"},   {{0}, PICTURE_SCENE, NULL},
};
static const bench_case checks[] = {
    {{1280, 720}, PICTURE_SCENE, "3-frames"},
    {{643, 511}, PICTURE_SCENE, "2-frames-live"},
    {{643, 511}, PICTURE_SCENE, "3-frames-grey-u16"},
    {{640, 480}, PICTURE_SCENE, "3-frames-u16"},
    {{640, 480}, PICTURE_SCENE, "2-frames-rgba-f32"},
    {{322, 255}, PICTURE_SCENE, "9-frames-blend"},
    {{0}, PICTURE_NOISE, NULL},
};

static int count_of(const bench_case *spec) {
    return (int)strtol(spec->variant, NULL, 10);
}

static imcl_fusion_params params_of(const bench_case *spec) {
    imcl_fusion_params params = IMCL_FUSION_DEFAULTS;
    if (has_word(spec, "live"))
        params.weighting = IMCL_WEIGHTING_LIVE;
    return params;
}

static bool make_input(const bench_case *spec, const imcl_layout *grid, volume *input) {
    return scene_make(spec, grid, count_of(spec), input);
}

static imcl_status create_images(workload *work) {
    const imcl_layout frame = scene_frame(work);
    const imcl_layout weights = imcl_layout_like(&frame, IMCL_F32, count_of(work->spec));
    imcl_status status = add_output(work, &frame);
    if (status == IMCL_OK && has_word(work->spec, "blend"))
        status = add_output(work, &weights);
    for (int k = 0; k < count_of(work->spec) && status == IMCL_OK; k++)
        status = imcl_image_view(work->input, &frame, k * work->picture.layout.stride[2],
                                 &work->sources[k]);
    return status;
}

static imcl_status run(workload *work) {
    const imcl_fusion_params params = params_of(work->spec);
    const int count = count_of(work->spec);
    imcl_image *output = work->outputs[0], *weights = work->outputs[1];
    if (!weights)
        return imcl_fuse(work->sources, count, output, &params);
    const imcl_status status = imcl_fusion_weights(work->sources, count, weights, &params);
    return status == IMCL_OK ? imcl_blend(work->sources, count, weights, output, &params) : status;
}

static bool is_right(const workload *work, void *const results[MAX_OUTPUTS]) {
    const imcl_fusion_params params = params_of(work->spec);
    bracket frames = {.count = count_of(work->spec)};
    for (int k = 0; k < frames.count; k++) {
        frames.layouts[k] = scene_frame(work);
        frames.pixels[k] = (char *)work->picture.pixels + k * work->picture.layout.stride[2];
    }
    plane wanted[4];
    reference_fuse(&frames, NULL, &params, wanted);
    const double difference =
        difference_from(frames.layouts, results[0], white_of(frames.layouts->type), wanted);
    return difference <= fmin(TOLERANCE, MOST_LEVELS / white_of(frames.layouts->type)) ||
           FAIL("the result is off by %g", difference);
}

const operation fusion_operation = {"fusion",      cases, checks,   is_2d,     NULL,
                                    create_images, run,   is_right, make_input};
