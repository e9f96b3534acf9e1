#include "case.h"
#include "common/report.h"
#include "reference/masks.h"

// The input is u16, with a dim background and a brighter third. "otsu" only finds the threshold.
static const bench_case cases[] = {{{512, 512, 512}, PICTURE_NOISE, "range"},
                                   {{512, 512, 512}, PICTURE_NOISE, "otsu"},
                                   {{0}, PICTURE_NOISE, NULL}};
static const bench_case checks[] = {{{259, 67, 71}, PICTURE_NOISE, "range"},
                                    {{259, 67, 71}, PICTURE_NOISE, "otsu"},
                                    {{0}, PICTURE_NOISE, NULL}};

enum { LOWER = 1000, UPPER = 5000 };

static bool make_input(const bench_case *spec, const imcl_layout *grid, volume *input) {
    (void)spec;
    if (!volume_create_like(&(volume){.layout = *grid}, IMCL_U16, 1, input))
        return false;
    uint16_t *values = input->pixels;
#pragma omp parallel for
    for (int64_t i = 0; i < imcl_layout_pixels(grid); i++)
        values[i] = (uint16_t)((random_at(i / 50, 1) < 0.33F ? 3000.0F : 400.0F) *
                               (random_at(i, 2) + random_at(i, 3) + 0.25F));
    return true;
}

static imcl_status create_images(workload *work) {
    return has_word(work->spec, "otsu") ? IMCL_OK : add_output_of(work, IMCL_U8);
}

static imcl_status run(workload *work) {
    const imcl_threshold_params params = {sizeof params, LOWER, UPPER, true};
    if (work->outputs[0])
        return imcl_threshold(work->input, work->outputs[0], &params);
    double threshold = 0;
    const imcl_status status = imcl_otsu(work->input, &threshold);
    work->count = (uint64_t)threshold;
    return status;
}

static bool is_right(const workload *work, void *const results[MAX_OUTPUTS]) {
    const uint16_t *values = work->picture.pixels;
    const int64_t count = imcl_layout_pixels(&work->picture.layout);
    if (!results[0])
        return (double)work->count == reference_otsu(values, count) ||
               FAIL("the threshold is wrong");
    int64_t wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
    for (int64_t i = 0; i < count; i++)
        wrong += ((const uint8_t *)results[0])[i] != (values[i] > LOWER && values[i] <= UPPER);
    return !wrong || FAIL("%lld voxels are wrong", (long long)wrong);
}

const operation threshold_operation = {"threshold",   cases, checks,   NULL,      NULL,
                                       create_images, run,   is_right, make_input};
