#include "reference/distance.h"
#include "case.h"
#include "common/allocate.h"
#include "common/report.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static const bench_case cases[] = {
    {{512, 512, 512}, PICTURE_BLOBS, ""},
    {{512, 512, 512}, PICTURE_NOISE, ""},
    {{512, 512, 512}, PICTURE_BALL, ""},
    {{512, 512, 512}, PICTURE_SPARSE, ""},
    {{512, 512, 512}, PICTURE_BLOBS, "spacing"},
    {{512, 512, 512}, PICTURE_BLOBS, "nearest"},
    {{512, 512, 512}, PICTURE_BLOBS, "signed"},
    {{512, 512, 512}, PICTURE_CLASSES, "per-label"},
    {{512, 512, 512}, PICTURE_BLOBS, "host"},
    {{512, 512, 512}, PICTURE_BLOBS, "mapped"},
    {{1024, 1024, 100}, PICTURE_BLOBS, ""},
    {{301, 370, 316}, PICTURE_MRI, ""},
    {{4096, 4096}, PICTURE_BLOBS, ""},
    {{4096, 4096}, PICTURE_NOISE, ""},
    {{4096, 4096}, PICTURE_BALL, ""},
    {{4096, 4096}, PICTURE_SPARSE, ""},
    {{1024, 1024}, PICTURE_BLOBS, ""},
    {{0}, PICTURE_BLOBS, NULL},
};
static const bench_case checks[] = {
    {{45, 263, 259}, PICTURE_BLOBS, ""},
    {{45, 263, 259}, PICTURE_NOISE, "squared-nearest"},
    {{45, 263, 259}, PICTURE_BALL, "signed-spacing"},
    {{45, 263, 259}, PICTURE_SPARSE, "spacing-nearest"},
    {{131, 67, 71}, PICTURE_CLASSES, "per-label"},
    {{1031, 1029}, PICTURE_BALL, ""},
    {{1031, 1029}, PICTURE_NOISE, "signed-nearest"},
    {{4099, 1153}, PICTURE_BLOBS, "squared"},
    {{61, 4099}, PICTURE_SPARSE, "squared"},
    {{50021, 23}, PICTURE_SPARSE, "squared-nearest"},
    {{100003}, PICTURE_SPARSE, "signed-nearest"},
    {{517, 515}, PICTURE_BLOBS, "f64-spacing"},
    {{259, 131}, PICTURE_BLOBS, "nearest-slabs"},
    {{259, 131}, PICTURE_BLOBS, "squared-passes"},
    {{0}, PICTURE_NOISE, NULL},
};

static imcl_distance_params params_of(const bench_case *spec) {
    imcl_distance_params params = IMCL_DISTANCE_DEFAULTS;
    params.is_signed = has_word(spec, "signed");
    params.squared = has_word(spec, "squared");
    params.per_label = has_word(spec, "per-label");
    return params;
}

static void lay_out(const bench_case *spec, imcl_layout *layout) {
    for (int axis = 0; has_word(spec, "spacing") && axis < layout->axes; axis++)
        layout->spacing[axis] = axis == layout->axes - 1 ? 2.5 : 0.7;
}

static imcl_status add_squares(workload *work) {
    float *squares = NULL;
    imcl_status status = add_float_source(work);
    if (status == IMCL_OK)
        status = imcl_image_map(work->sources[0], IMCL_DISCARD, (void **)&squares);
    for (int64_t i = 0; squares && i < imcl_layout_pixels(&work->picture.layout); i++)
        squares[i] = ((const uint8_t *)work->picture.pixels)[i] ? INFINITY : 0;
    return status == IMCL_OK ? imcl_image_unmap(work->sources[0]) : status;
}

static imcl_status run_passes(const workload *work) {
    imcl_status status = imcl_distance_pass(work->sources[0], 0, work->outputs[0]);
    for (int axis = 1; status == IMCL_OK && axis < work->picture.layout.axes; axis++)
        status = imcl_distance_pass(work->outputs[0], axis, work->outputs[0]);
    return status;
}

static imcl_status create_images(workload *work) {
    const imcl_layout *grid = &work->picture.layout;
    const imcl_layout coordinates = imcl_layout_like(grid, IMCL_I32, grid->axes);
    const imcl_status status = add_output_of(work, type_in(work->spec, IMCL_F32));
    if (status == IMCL_OK && has_word(work->spec, "passes"))
        return add_squares(work);
    if (status != IMCL_OK || !has_word(work->spec, "nearest"))
        return status;
    return add_output(work, &coordinates);
}

static imcl_status run(workload *work) {
    const imcl_distance_params params = params_of(work->spec);
    if (has_word(work->spec, "passes"))
        return run_passes(work);
    return imcl_distance(work->input, work->outputs[0], work->outputs[1], &params);
}

static bool is_right(const workload *work, void *const results[MAX_OUTPUTS]) {
    const imcl_layout *grid = &work->picture.layout;
    const uint8_t *mask = work->picture.pixels;
    const imcl_distance_params params = params_of(work->spec);
    const distance_result result = {type_in(work->spec, IMCL_F32), results[0], results[1]};
    double *squares = allocate((size_t)imcl_layout_pixels(grid) * sizeof *squares);
    const bool has_reference =
        squares && (reference_distance_by_lines(grid, mask, &params, squares) ||
                    FAIL("out of memory for the reference"));
    const int64_t wrong =
        has_reference ? reference_distance_first_error(grid, mask, &params, squares, &result) : -1;
    free(squares);
    return has_reference && (wrong < 0 || FAIL("the result is wrong at voxel %" PRId64, wrong));
}

const operation distance_operation = {"distance",    cases, checks,   NULL, lay_out,
                                      create_images, run,   is_right, NULL};
