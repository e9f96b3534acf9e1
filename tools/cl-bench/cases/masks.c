#include "reference/masks.h"
#include "case.h"
#include "common/allocate.h"
#include "common/report.h"

#include <stdlib.h>

// A variant ends in its radius.
static const bench_case cases[] = {
    {{512, 512, 512}, PICTURE_BLOBS, "dilate2"}, {{512, 512, 512}, PICTURE_BALL, "erode50"},
    {{512, 512, 512}, PICTURE_BLOBS, "open3"},   {{512, 512, 512}, PICTURE_CLASSES, "grow5"},
    {{512, 512, 512}, PICTURE_BLOBS, "fill"},    {{0}, PICTURE_BLOBS, NULL},
};
static const bench_case checks[] = {
    {{259, 67, 71}, PICTURE_BLOBS, "open3"},
    {{131, 67, 35}, PICTURE_CLASSES, "grow5"},
    {{259, 67, 71}, PICTURE_NOISE, "fill"},
    {{0}, PICTURE_BLOBS, NULL},
};
// Against the picture's own mirror image along x.
static const bench_case compare_cases[] = {{{512, 512, 512}, PICTURE_BLOBS, "mirror"},
                                           {{0}, PICTURE_BLOBS, NULL}};
static const bench_case compare_checks[] = {{{259, 67, 71}, PICTURE_BLOBS, "mirror"},
                                            {{0}, PICTURE_BLOBS, NULL}};

enum { MOST_CLASSES = 7 };

static imcl_morphology_params params_of(const bench_case *spec) {
    imcl_morphology_params params = IMCL_MORPHOLOGY_DEFAULTS;
    params.kind = has_word(spec, "erode")  ? IMCL_EROSION
                  : has_word(spec, "open") ? IMCL_OPENING
                                           : IMCL_DILATION;
    params.radius = strtod(spec->variant + strcspn(spec->variant, "0123456789"), NULL);
    return params;
}

static imcl_status create_images(workload *work) {
    return add_output_of(work, IMCL_U8);
}

static imcl_status run(workload *work) {
    const imcl_morphology_params params = params_of(work->spec);
    const imcl_grow_params growth = {sizeof growth, params.radius};
    if (has_word(work->spec, "grow"))
        return imcl_grow_labels(work->input, work->outputs[0], &growth);
    return has_word(work->spec, "fill") ? imcl_fill_holes(work->input, work->outputs[0], NULL)
                                        : imcl_morphology(work->input, work->outputs[0], &params);
}

static bool is_right(const workload *work, void *const results[MAX_OUTPUTS]) {
    const imcl_layout *grid = &work->picture.layout;
    const uint8_t *mask = work->picture.pixels;
    const imcl_morphology_params params = params_of(work->spec);
    if (has_word(work->spec, "grow"))
        return reference_is_grown(grid, mask, MOST_CLASSES, params.radius, results[0]) ||
               FAIL("the labels are wrong");
    uint8_t *wanted = allocate(imcl_layout_bytes(grid));
    const bool is_same =
        wanted &&
        (has_word(work->spec, "fill") ? reference_fill_holes(grid, mask, 0, wanted)
                                      : reference_morphology(grid, mask, &params, wanted)) &&
        !memcmp(wanted, results[0], imcl_layout_bytes(grid));
    free(wanted);
    return is_same || FAIL("the mask is wrong");
}

const operation morphology_operation = {"morphology",  cases, checks,   NULL, NULL,
                                        create_images, run,   is_right, NULL};

static imcl_status create_pair(workload *work) {
    imcl_image *mirrored = NULL;
    imcl_status status = imcl_image_flip(work->input, 0, &mirrored);
    for (int i = 0; i < 2 && status == IMCL_OK; i++)
        if ((status = imcl_image_create_like(work->input, IMCL_U8, &work->sources[i])) == IMCL_OK)
            status = imcl_convert(i ? mirrored : work->input, work->sources[i]);
    imcl_image_release(mirrored);
    return status;
}

static imcl_status run_compare(workload *work) {
    return imcl_compare_masks(work->sources[0], work->sources[1], &work->scores);
}

static bool are_scores_right(const workload *work, void *const results[MAX_OUTPUTS]) {
    (void)results;
    const imcl_layout *grid = &work->picture.layout;
    uint8_t *mirrored = allocate(imcl_layout_bytes(grid));
    imcl_mask_scores wanted;
    const bool is_same = mirrored && succeeded(imcl_image_read(work->sources[1], mirrored)) &&
                         reference_compare(grid, work->picture.pixels, mirrored, &wanted) &&
                         reference_scores_agree(&work->scores, &wanted);
    free(mirrored);
    return is_same || FAIL("the scores are wrong");
}

const operation compare_operation = {"compare",   compare_cases, compare_checks,   NULL, NULL,
                                     create_pair, run_compare,   are_scores_right, NULL};
