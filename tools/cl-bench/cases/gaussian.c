#include "reference/gaussian.h"
#include "case.h"
#include "common/allocate.h"
#include "common/report.h"

#include <math.h>
#include <stdlib.h>

// The input is the picture as f32. A variant is a sigma, after the one axis or the sum to take.
// "masked" smooths only the picture's ones, so that it fills the gaps with 1.
static const bench_case cases[] = {
    {{512, 512, 512}, PICTURE_NOISE, "sigma1"},
    {{512, 512, 512}, PICTURE_NOISE, "sigma4"},
    {{512, 512, 512}, PICTURE_NOISE, "sigma100"},
    {{512, 512, 512}, PICTURE_NOISE, "x-sigma100"},
    {{512, 512, 512}, PICTURE_NOISE, "y-sigma100"},
    {{512, 512, 512}, PICTURE_NOISE, "z-sigma100"},
    {{512, 512, 512}, PICTURE_NOISE, "magnitude-sigma4"},
    {{512, 512, 512}, PICTURE_NOISE, "laplacian-sigma4"},
    {{512, 512, 512}, PICTURE_NOISE, "host-sigma4"},
    {{512, 512, 512}, PICTURE_NOISE, "mapped-sigma4"},
    {{301, 370, 316}, PICTURE_MRI, "sigma4"},
    {{8192, 8192}, PICTURE_NOISE, "sigma1"},
    {{8192, 8192}, PICTURE_NOISE, "sigma16"},
    {{8192, 8192}, PICTURE_NOISE, "sigma100"},
    {{8192, 8192}, PICTURE_NOISE, "x-sigma100"},
    {{8192, 8192}, PICTURE_NOISE, "y-sigma100"},
    {{1920, 1080}, PICTURE_NOISE, "sigma1"},
    {{1920, 1080}, PICTURE_NOISE, "sigma16"},
    {{1920, 1080}, PICTURE_NOISE, "sigma100"},
    {{67108864}, PICTURE_NOISE, "sigma1"},
    {{67108864}, PICTURE_NOISE, "sigma1000"},
    {{0}, PICTURE_NOISE, NULL},
};
static const bench_case checks[] = {
    {{512, 12, 512}, PICTURE_NOISE, "sigma4"},
    {{131, 257, 37}, PICTURE_NOISE, "magnitude-sigma2"},
    {{1283, 1021}, PICTURE_BLOBS, "u8-sigma16"},
    {{8192, 96}, PICTURE_NOISE, "laplacian-sigma1"},
    {{643, 511}, PICTURE_NOISE, "masked-sigma3"},
    {{1000003}, PICTURE_NOISE, "sigma1000"},
    {{0}, PICTURE_NOISE, NULL},
};

static gaussian_kind kind_of(const bench_case *spec) {
    if (has_word(spec, "magnitude"))
        return GAUSSIAN_MAGNITUDE;
    return has_word(spec, "laplacian") ? GAUSSIAN_LAPLACIAN : GAUSSIAN_PLAIN;
}

static imcl_gaussian_params params_of(const bench_case *spec) {
    const double sigma = strtod(strstr(spec->variant, "sigma") + strlen("sigma"), NULL);
    imcl_gaussian_params params = IMCL_GAUSSIAN_DEFAULTS;
    for (int axis = 0; axis < 3; axis++)
        params.sigma[axis] = spec->variant[1] != '-' || spec->variant[0] == "xyz"[axis] ? sigma : 0;
    return params;
}

static bool suits(const bench_case *spec, int axes) {
    return spec->variant[1] != '-' || spec->variant[0] - 'x' < axes;
}

static void lay_out(const bench_case *spec, imcl_layout *layout) {
    (void)spec;
    layout->spacing[0] = layout->spacing[1] = layout->spacing[2] = 1;
}

static imcl_status run(workload *work) {
    static imcl_status (*const filters[])(imcl_image *, imcl_image *,
                                          const imcl_gaussian_params *) = {
        imcl_gaussian, imcl_gradient_magnitude, imcl_laplacian};
    const imcl_gaussian_params params = params_of(work->spec);
    if (has_word(work->spec, "masked"))
        return imcl_gaussian_masked(work->sources[0], work->input, work->outputs[0], &params);
    return filters[kind_of(work->spec)](work->sources[0], work->outputs[0], &params);
}

static bool is_filled(const float *pixels, int64_t index, double weight, double tolerance) {
    const imcl_gaussian_params usual = IMCL_GAUSSIAN_DEFAULTS;
    return isnan(pixels[index]) ? weight <= usual.least_weight + tolerance
                                : fabs(pixels[index] - 1.0) <= 2 * tolerance / weight;
}

static bool is_right(const workload *work, void *const results[MAX_OUTPUTS]) {
    const imcl_layout *grid = &work->picture.layout;
    const imcl_gaussian_params params = params_of(work->spec);
    const double tolerance = reference_gaussian_tolerance(grid, kind_of(work->spec), &params);
    const int64_t count = imcl_layout_pixels(grid);
    double *wanted = allocate((size_t)count * sizeof *wanted);
    if (!wanted)
        return false;
#pragma omp parallel for
    for (int64_t i = 0; i < count; i++)
        wanted[i] = ((const uint8_t *)work->picture.pixels)[i];
    const bool has_reference = reference_gaussian(grid, kind_of(work->spec), &params, wanted) ||
                               FAIL("out of memory for the reference");
    const bool is_masked = has_word(work->spec, "masked");
    const imcl_type type = type_in(work->spec, IMCL_F32);
    int64_t right = 0;
    while (right < count &&
           (is_masked ? is_filled(results[0], right, wanted[right], tolerance)
                      : is_near(type, results[0], right, wanted[right], tolerance)))
        right++;
    free(wanted);
    return has_reference &&
           (right == count || FAIL("the result is wrong at voxel %lld", (long long)right));
}

const operation gaussian_operation = {"gaussian",          cases, checks,   suits, lay_out,
                                      create_float_images, run,   is_right, NULL};
