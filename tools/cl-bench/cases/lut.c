#include "case.h"
#include "common/report.h"
#include "reference/convert.h"
#include "reference/fusion.h"
#include "reference/table.h"

// A variant ends in the cube's side. "curves" come before the cube, and turn each value upside
// down.
static const bench_case cases[] = {
    {{3840, 2160}, PICTURE_SCENE, "f32-side33"},
    {{3840, 2160}, PICTURE_SCENE, "u8-side33"},
    {{3840, 2160}, PICTURE_SCENE, "f32-linear-side33"},
    {{3840, 2160}, PICTURE_NOISE, "u8-side33"},
    {{6001, 3999}, PICTURE_SCENE, "u8-side65"},
    {{256, 256}, PICTURE_SCENE, "u8-side33"},
    {{0}, PICTURE_SCENE, NULL},
};
static const bench_case checks[] = {
    {{1280, 720}, PICTURE_SCENE, "u8-side33"},
    {{643, 511}, PICTURE_NOISE, "f32-linear-side17"},
    {{643, 511}, PICTURE_NOISE, "rgba-u16-curves-side33"},
    {{0}, PICTURE_NOISE, NULL},
};

static imcl_lut_params params_of(const bench_case *spec) {
    imcl_lut_params params = IMCL_LUT_DEFAULTS;
    if (has_word(spec, "linear"))
        params.interpolation = IMCL_LINEAR;
    return params;
}

static bool make_input(const bench_case *spec, const imcl_layout *grid, volume *input) {
    return scene_make(spec, grid, 1, input);
}

static imcl_status create_lut(workload *work) {
    const imcl_table_layout ends = imcl_table_layout_1d(2);
    imcl_table *curve = NULL;
    imcl_status status = make_random_table(work, 3);
    if (status == IMCL_OK && has_word(work->spec, "curves"))
        status = imcl_table_create(&ends, (const float[]){1, 0}, &curve);
    imcl_table *const curves[] = {curve, curve, curve};
    if (status == IMCL_OK)
        status = imcl_lut_create(curve ? curves : NULL, work->table, &work->lut);
    imcl_table_release(curve);
    return status;
}

static imcl_status create_images(workload *work) {
    const imcl_layout frame = scene_frame(work);
    imcl_status status = create_lut(work);
    if (status == IMCL_OK)
        status = imcl_image_view(work->input, &frame, 0, work->sources);
    return status == IMCL_OK ? add_output(work, &frame) : status;
}

static imcl_status run(workload *work) {
    const imcl_lut_params params = params_of(work->spec);
    return imcl_lut_apply(work->lut, work->sources[0], work->outputs[0], &params);
}

static bool is_right(const workload *work, void *const results[MAX_OUTPUTS]) {
    const imcl_table_layout *layout = imcl_table_get_layout(work->table);
    const imcl_interpolation interpolation = params_of(work->spec).interpolation;
    const imcl_layout frame = scene_frame(work);
    const double white = white_of(frame.type);
    const bool has_curves = has_word(work->spec, "curves");
    const double tolerance = white * reference_lookup_tolerance(layout) * (1 + has_curves);
    int64_t wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
    for (int64_t i = 0; i < imcl_layout_pixels(&work->picture.layout); i += frame.channels) {
        double colour[4] = {0};
        for (int c = 0; c < frame.channels; c++) {
            colour[c] =
                (double)reference_load(frame.type, work->picture.pixels, (size_t)(i + c)) / white;
            colour[c] = has_curves && c < 3 ? 1 - colour[c] : colour[c];
        }
        for (int c = 0; c < frame.channels; c++) {
            const double wanted =
                c < 3 ? reference_lookup(layout, work->table_values, c, colour, interpolation)
                      : colour[c];
            wrong += !is_near(frame.type, results[0], i + c, white * wanted, tolerance);
        }
    }
    return !wrong || FAIL("%lld samples are wrong", (long long)wrong);
}

const operation lut_operation = {"lut",         cases, checks,   is_2d,     NULL,
                                 create_images, run,   is_right, make_input};
