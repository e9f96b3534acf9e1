#include "case.h"
#include "common/report.h"

// The input is f32 in quarters, on both sides of the range of u8. A variant is the output's type.
static const bench_case cases[] = {{{8192, 8192}, PICTURE_NOISE, "u8"}, {{0}, PICTURE_NOISE, NULL}};
static const bench_case checks[] = {
    {{643, 511}, PICTURE_NOISE, "u8"},
    {{643, 511}, PICTURE_NOISE, "f64"},
    {{0}, PICTURE_NOISE, NULL},
};

static bool make_input(const bench_case *spec, const imcl_layout *grid, volume *input) {
    (void)spec;
    if (!volume_create_like(&(volume){.layout = *grid}, IMCL_F32, 1, input))
        return false;
    for (int64_t i = 0; i < imcl_layout_pixels(grid); i++)
        ((float *)input->pixels)[i] = (float)(int)(1600 * random_at(i, 1)) / 4 - 70;
    return true;
}

static imcl_status create_images(workload *work) {
    return add_output_of(work, type_in(work->spec, IMCL_F32));
}

static imcl_status run(workload *work) {
    return imcl_convert(work->input, work->outputs[0]);
}

static bool is_right(const workload *work, void *const results[MAX_OUTPUTS]) {
    const imcl_type type = type_in(work->spec, IMCL_F32);
    const float *values = work->picture.pixels;
    int64_t wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
    for (int64_t i = 0; i < imcl_layout_pixels(&work->picture.layout); i++)
        wrong += !is_near(type, results[0], i, values[i], 0);
    return !wrong || FAIL("%lld pixels are wrong", (long long)wrong);
}

const operation convert_operation = {"convert",     cases, checks,   NULL,      NULL,
                                     create_images, run,   is_right, make_input};
