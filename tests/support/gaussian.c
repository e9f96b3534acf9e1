#include "support/gaussian.h"
#include "reference/convert.h"
#include "reference/shapes.h"
#include "support/images.h"

#include <inttypes.h>
#include <math.h>

static size_t samples_in(const imcl_layout *grid) {
    return (size_t)(imcl_layout_pixels(grid) * grid->channels);
}

float *draw_signals(const imcl_layout *grid, int axis, double sigma) {
    float *samples = zeroed(samples_in(grid), sizeof *samples);
    uint64_t seed = 8;
    for (size_t i = 0; i < samples_in(grid); i++) {
        int64_t at[3];
        place_of_voxel(grid->size, (int64_t)i / grid->channels, at);
        const int64_t n = at[axis], length = grid->size[axis];
        const double noise = (double)random_below(&seed, 1 << 24) / (1 << 23) - 1;
        const double wave = sin(1.4 * (double)n / fmax(sigma, 0.7));
        const double signals[] = {noise + (noise < 0.5) * wave * (1 - fabs(noise)),
                                  noise,
                                  n < length / 2 ? -1 : 1,
                                  wave,
                                  wave < 0 ? -1 : 1,
                                  n == 0 ? -1 : 0.95 + 0.05 * noise,
                                  n == length - 1 ? 1 : -1};
        const size_t line = (size_t)(at[0] + at[1] + at[2] - n) + i % (size_t)grid->channels;
        samples[i] = (float)signals[line % COUNT(signals)];
    }
    return samples;
}

imcl_status run_gaussian(gaussian_kind kind, imcl_image *input, imcl_image *output,
                         const imcl_gaussian_params *params) {
    if (kind == GAUSSIAN_PLAIN)
        return imcl_gaussian(input, output, params);
    return (kind == GAUSSIAN_MAGNITUDE ? imcl_gradient_magnitude : imcl_laplacian)(input, output,
                                                                                   params);
}

double *wanted_gaussian(const imcl_layout *grid, gaussian_kind kind,
                        const imcl_gaussian_params *params, const float *input) {
    double *wanted = zeroed(samples_in(grid), sizeof *wanted);
    for (size_t i = 0; i < samples_in(grid); i++)
        wanted[i] = input[i];
    assert_true(reference_gaussian(grid, kind, params, wanted));
    return wanted;
}

void assert_samples_near(const imcl_layout *layout, const void *got, const double *wanted,
                         double tolerance) {
    for (size_t i = 0; i < samples_in(layout); i++) {
        const double value = (double)reference_load(layout->type, got, i);
        if (!(fabs(value - wanted[i]) <= tolerance) && !(isnan(value) && isnan(wanted[i])))
            fail_msg(
                "sample %zu of %" PRId64 "x%" PRId64 "x%" PRId64 " is %.9g, not %.9g within %g", i,
                layout->size[0], layout->size[1], layout->size[2], value, wanted[i], tolerance);
    }
}

void check_gaussian(imcl_context *context, imcl_layout grid, int axis, gaussian_kind kind,
                    const imcl_gaussian_params *params) {
    float *samples = draw_signals(&grid, axis, params->sigma[axis] / grid.spacing[axis]);
    double *wanted = wanted_gaussian(&grid, kind, params, samples);
    imcl_image *input = image_holding(context, &grid, samples);
    const guarded output = make_guarded(context, &grid);
    assert_ok(run_gaussian(kind, input, output.image, params));
    assert_samples_near(&grid, read_guarded(&output), wanted,
                        reference_gaussian_tolerance(&grid, kind, params));
    assert_ok(run_gaussian(kind, input, input, params));
    assert_image_holds(input, read_guarded(&output));
    release_guarded(&output);
    imcl_image_release(input);
    free(samples);
    free(wanted);
}

void check_gaussian_axis(imcl_context *context, imcl_layout grid, int axis, double sigma,
                         int order) {
    imcl_gaussian_params params = IMCL_GAUSSIAN_SIGMA(0);
    params.sigma[axis] = sigma;
    params.order[axis] = order;
    check_gaussian(context, grid, axis, GAUSSIAN_PLAIN, &params);
}
