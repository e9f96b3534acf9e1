#include "case.h"
#include "common/report.h"
#include "reference/convert.h"
#include "reference/table.h"

#include <math.h>

// The picture is RGB. A variant is its type, the interpolation if that is linear, and the cube's
// side.
static const bench_case cases[] = {
    {{3840, 2160}, PICTURE_SCENE, "f32-side33"},
    {{3840, 2160}, PICTURE_SCENE, "u8-side33"},
    {{3840, 2160}, PICTURE_SCENE, "f32-linear-side33"},
    {{3840, 2160}, PICTURE_NOISE, "u8-side33"},
    {{6001, 3999}, PICTURE_SCENE, "u8-side65"},
    {{256, 256}, PICTURE_SCENE, "u8-side33"},
    {{0}, PICTURE_SCENE, NULL},
};

static bool is_float(const bench_case *spec) {
    return spec->variant[0] == 'f';
}

static imcl_lut_params params_of(const bench_case *spec) {
    imcl_lut_params params = IMCL_LUT_DEFAULTS;
    if (strstr(spec->variant, "linear"))
        params.interpolation = IMCL_LINEAR;
    return params;
}

static bool make_input(const bench_case *spec, const imcl_layout *grid, volume *input) {
    if (!scene_make(grid, 1, input))
        return false;
    uint8_t *bytes = input->pixels;
    for (int64_t i = 0; spec->picture == PICTURE_NOISE && i < 3 * imcl_layout_pixels(grid); i++)
        bytes[i] = (uint8_t)(256 * random_at(i, 1));
    if (!is_float(spec))
        return true;
    volume scaled = *input;
    scaled.slope = 1.0 / UINT8_MAX;
    const bool is_made = volume_to_floats("the scene", &scaled, input);
    volume_release(&scaled);
    return is_made;
}

static imcl_status create_images(workload *work) {
    const imcl_layout frame = scene_frame(&work->picture);
    imcl_status status = make_random_table(work, 3);
    if (status == IMCL_OK)
        status = imcl_lut_create(NULL, work->table, &work->lut);
    if (status == IMCL_OK)
        status = imcl_image_view(work->input, &frame, 0, work->sources);
    return status == IMCL_OK
               ? imcl_image_create(imcl_image_context(work->input), &frame, work->outputs)
               : status;
}

static imcl_status run(workload *work) {
    const imcl_lut_params params = params_of(work->spec);
    return imcl_lut_apply(work->lut, work->sources[0], work->outputs[0], &params);
}

static bool is_right(const workload *work, void *const results[MAX_OUTPUTS]) {
    const imcl_table_layout *layout = imcl_table_get_layout(work->table);
    const imcl_interpolation interpolation = params_of(work->spec).interpolation;
    const imcl_type type = work->picture.layout.type;
    const double white = is_float(work->spec) ? 1 : UINT8_MAX;
    const double tolerance = reference_lookup_tolerance(layout) + (white > 1 ? 0.5 / white : 0);
    int64_t wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
    for (size_t i = 0; i < (size_t)imcl_layout_pixels(&work->picture.layout); i += 3) {
        double colour[3];
        for (size_t c = 0; c < 3; c++)
            colour[c] = (double)reference_load(type, work->picture.pixels, i + c) / white;
        for (size_t c = 0; c < 3; c++)
            wrong += !(fabs((double)reference_load(type, results[0], i + c) / white -
                            reference_lookup(layout, work->table_values, (int)c, colour,
                                             interpolation)) <= tolerance);
    }
    return !wrong || FAIL("%lld samples are wrong", (long long)wrong);
}

const operation lut_operation = {"lut",         cases, is_2d,    NULL,
                                 create_images, run,   is_right, make_input};
