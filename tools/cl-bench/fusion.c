#include "reference/fusion.h"
#include "case.h"
#include "common/report.h"

#include <stdlib.h>

#define TOLERANCE 1e-4

// The frames and the result are RGB in u8. A variant is their count, and perhaps "live".
static const bench_case cases[] = {
    {{1920, 1080}, PICTURE_SCENE, "2-frames"}, {{1920, 1080}, PICTURE_SCENE, "2-frames-live"},
    {{3840, 2160}, PICTURE_SCENE, "3-frames"}, {{3840, 2160}, PICTURE_SCENE, "3-frames-live"},
    {{6000, 4000}, PICTURE_SCENE, "5-frames"}, {{6000, 4000}, PICTURE_SCENE, "5-frames-live"},
    {{3001, 1999}, PICTURE_SCENE, "3-frames"}, {{1280, 720}, PICTURE_SCENE, "32-frames"},
    {{256, 256}, PICTURE_SCENE, "3-frames"},   {{0}, PICTURE_SCENE, NULL},
};

static int count_of(const bench_case *spec) {
    return (int)strtol(spec->variant, NULL, 10);
}

static imcl_fusion_params params_of(const bench_case *spec) {
    imcl_fusion_params params = IMCL_FUSION_DEFAULTS;
    if (strstr(spec->variant, "live"))
        params.weighting = IMCL_WEIGHTING_LIVE;
    return params;
}

static bool make_input(const bench_case *spec, const imcl_layout *grid, volume *input) {
    return scene_make(grid, count_of(spec), input);
}

static imcl_status create_images(workload *work) {
    const imcl_layout frame = scene_frame(&work->picture);
    imcl_status status = imcl_image_create(imcl_image_context(work->input), &frame, work->outputs);
    for (int k = 0; k < count_of(work->spec) && status == IMCL_OK; k++)
        status = imcl_image_view(work->input, &frame, k * work->picture.layout.stride[2],
                                 &work->sources[k]);
    return status;
}

static imcl_status run(workload *work) {
    const imcl_fusion_params params = params_of(work->spec);
    return imcl_fuse(work->sources, count_of(work->spec), work->outputs[0], &params);
}

static bool is_right(const workload *work, void *const results[MAX_OUTPUTS]) {
    const imcl_fusion_params params = params_of(work->spec);
    bracket frames = {.count = count_of(work->spec)};
    for (int k = 0; k < frames.count; k++) {
        frames.layouts[k] = scene_frame(&work->picture);
        frames.pixels[k] = (char *)work->picture.pixels + k * work->picture.layout.stride[2];
    }
    plane wanted[3];
    reference_fuse(&frames, NULL, &params, wanted);
    const double difference = difference_from(frames.layouts, results[0], UINT8_MAX, wanted);
    return difference <= TOLERANCE || FAIL("the result is off by %g", difference);
}

const operation fusion_operation = {"fusion",      cases, is_2d,    NULL,
                                    create_images, run,   is_right, make_input};
