// The relief is u16: noise, or the field behind the blobs, which are then its lower half.
#include "reference/flood.h"
#include "case.h"
#include "common/allocate.h"
#include "common/report.h"

#include <math.h>
#include <stdlib.h>

// Seeds lie on a lattice, so most basins have none. "masked" floods only the lower half.
static const bench_case watershed_cases[] = {{{512, 512, 512}, PICTURE_BLOBS, "masked"},
                                             {{512, 512, 512}, PICTURE_NOISE, ""},
                                             {{4096, 4096}, PICTURE_BLOBS, ""},
                                             {{512, 512}, PICTURE_BLOBS, "masked"},
                                             {{0}, PICTURE_BLOBS, NULL}};
static const bench_case watershed_checks[] = {{{131, 67, 35}, PICTURE_BLOBS, "masked"},
                                              {{643, 511}, PICTURE_NOISE, ""},
                                              {{0}, PICTURE_BLOBS, NULL}};
static const bench_case maxima_cases[] = {{{512, 512, 512}, PICTURE_BLOBS, ""},
                                          {{256, 256, 256}, PICTURE_BLOBS, "prominent"},
                                          {{0}, PICTURE_BLOBS, NULL}};
static const bench_case maxima_checks[] = {{{131, 67, 35}, PICTURE_BLOBS, "prominent"},
                                           {{0}, PICTURE_BLOBS, NULL}};

enum { HALF = 1 << 15, SEEDS_APART = 32, PROMINENCE = 2000 }; // as in tools/peers/flood.py

static bool make_relief(const bench_case *spec, const imcl_layout *grid, volume *input) {
    const int64_t count = imcl_layout_pixels(grid);
    float *field = NULL, greatest = 0;
    if (!volume_create_like(&(volume){.layout = *grid}, IMCL_U16, 1, input) ||
        (spec->picture == PICTURE_BLOBS && !(field = smooth_noise(grid))))
        return false;
#pragma omp parallel for reduction(max : greatest)
    for (int64_t i = 0; i < count; i++)
        greatest = fmaxf(greatest, field ? fabsf(field[i]) : 0);
    uint16_t *values = input->pixels;
#pragma omp parallel for
    for (int64_t i = 0; i < count; i++)
        values[i] =
            (uint16_t)(HALF - (HALF - 1) * (field ? field[i] / greatest : 2 * random_at(i, 1) - 1));
    free(field);
    return true;
}

// One label for each seed. The caller frees them.
static uint32_t *draw_seeds(const imcl_layout *grid) {
    const int64_t count = imcl_layout_pixels(grid);
    uint32_t *seeds = allocate((size_t)count * sizeof *seeds), label = 0;
    for (int64_t z = 0; seeds && z < grid->size[2]; z += SEEDS_APART)
        for (int64_t y = 0; y < grid->size[1]; y += SEEDS_APART)
            for (int64_t x = 0; x < grid->size[0]; x += SEEDS_APART)
                seeds[(z * grid->size[1] + y) * grid->size[0] + x] = ++label;
    return seeds;
}

// The sources are the relief, the seeds and the mask.
static imcl_status create_watershed_images(workload *work) {
    const imcl_threshold_params lower_half = {sizeof lower_half, 0, HALF - 1, false};
    uint32_t *seeds = draw_seeds(&work->picture.layout);
    imcl_status status = seeds ? add_output_of(work, IMCL_U32) : IMCL_ERROR_MEMORY;
    if (status == IMCL_OK)
        status = imcl_image_view(work->input, &work->picture.layout, 0, &work->sources[0]);
    if (status == IMCL_OK)
        status = imcl_image_create_like(work->input, IMCL_U32, &work->sources[1]);
    if (status == IMCL_OK)
        status = imcl_image_write(work->sources[1], seeds);
    free(seeds);
    if (status != IMCL_OK || !has_word(work->spec, "masked"))
        return status;
    status = imcl_image_create_like(work->input, IMCL_U8, &work->sources[2]);
    return status == IMCL_OK ? imcl_threshold(work->input, work->sources[2], &lower_half) : status;
}

static imcl_status run_watershed(workload *work) {
    return imcl_watershed(work->sources[0], work->sources[1], work->sources[2], work->outputs[0],
                          NULL);
}

static bool are_basins_right(const workload *work, void *const results[MAX_OUTPUTS]) {
    const imcl_layout *grid = &work->picture.layout;
    const size_t count = (size_t)imcl_layout_pixels(grid);
    const imcl_watershed_params params = IMCL_WATERSHED_DEFAULTS;
    uint32_t *seeds = draw_seeds(grid), *wanted = allocate(count * sizeof *wanted);
    uint8_t *mask = work->sources[2] ? allocate(count) : NULL;
    const bool is_same =
        seeds && wanted &&
        (!work->sources[2] || (mask && succeeded(imcl_image_read(work->sources[2], mask)))) &&
        reference_watershed((reference_relief){grid, work->picture.pixels, mask}, seeds, &params,
                            wanted) &&
        !memcmp(wanted, results[0], count * sizeof *wanted);
    free(seeds);
    free(wanted);
    free(mask);
    return is_same || FAIL("the labels are wrong");
}

static imcl_maxima_params params_of(const workload *work) {
    imcl_maxima_params params = IMCL_MAXIMA_DEFAULTS;
    params.prominence = has_word(work->spec, "prominent") ? PROMINENCE : 0;
    return params;
}

static imcl_status create_maxima_images(workload *work) {
    return add_output_of(work, IMCL_U8);
}

static imcl_status run_maxima(workload *work) {
    const imcl_maxima_params params = params_of(work);
    return imcl_local_maxima(work->input, NULL, work->outputs[0], &params);
}

static bool are_maxima_right(const workload *work, void *const results[MAX_OUTPUTS]) {
    const imcl_layout *grid = &work->picture.layout;
    const imcl_maxima_params params = params_of(work);
    uint8_t *wanted = allocate((size_t)imcl_layout_pixels(grid));
    const bool is_same =
        wanted &&
        reference_maxima((reference_relief){grid, work->picture.pixels, NULL}, &params, wanted) &&
        !memcmp(wanted, results[0], (size_t)imcl_layout_pixels(grid));
    free(wanted);
    return is_same || FAIL("the maxima are wrong");
}

const operation watershed_operation = {
    "watershed",   watershed_cases,  watershed_checks, NULL, NULL, create_watershed_images,
    run_watershed, are_basins_right, make_relief};
const operation maxima_operation = {
    "maxima",   maxima_cases,     maxima_checks, NULL, NULL, create_maxima_images,
    run_maxima, are_maxima_right, make_relief};
