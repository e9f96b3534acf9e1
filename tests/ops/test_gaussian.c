// The Gaussian's accuracy over sigma, order and line length, and its limits.
#include "support/gaussian.h"

#include <float.h>
#include <math.h>

static void the_reference_is_a_convolution_with_the_kernel(void **state) {
    enum { LENGTH = 40, REACH = 400 };
    (void)state;
    const imcl_layout line = imcl_layout_1d(IMCL_F32, LENGTH);
    float *samples = draw_signals(&line, 0, 3);
    for (int round = 0; round < 9; round++) {
        imcl_gaussian_params params = IMCL_GAUSSIAN_DEFAULTS;
        params.sigma[0] = (double[]){0.3, 2, 13}[round / 3];
        params.order[0] = round % 3;
        double kernel[2 * REACH + 1], convolved[LENGTH] = {0};
        reference_gaussian_kernel(params.sigma[0], params.order[0], REACH, kernel);
        for (int n = 0; n < LENGTH; n++)
            for (int k = -REACH; k <= REACH; k++)
                convolved[n] += kernel[k + REACH] * samples[(int)fmin(fmax(n - k, 0), LENGTH - 1)];
        double *wanted = wanted_gaussian(&line, GAUSSIAN_PLAIN, &params, samples);
        const imcl_layout doubles = imcl_layout_like(&line, IMCL_F64, 1);
        assert_samples_near(&doubles, wanted, convolved, 1e-12);
        free(wanted);
    }
    free(samples);
}

static void check_sigmas(imcl_context *context, imcl_layout grid, int axis) {
    static const double sigmas[] = {0.3, 0.5, 1, 4, 17, 100, 850, 1000};
    for (size_t i = 0; i < COUNT(sigmas); i++)
        for (int order = 0; order < 3; order++)
            check_gaussian_axis(context, grid, axis, sigmas[i], order);
}

static void any_sigma_and_length_is_right(void **state) {
    static const int64_t lengths[] = {1, 2, 3, 64, 65, 301, 1080, 1153, 10007};
    imcl_context *context = *state;
    for (size_t i = 0; i < COUNT(lengths); i++) {
        check_sigmas(context, imcl_layout_2d(IMCL_F32, lengths[i], 7), 0);
        check_sigmas(context, imcl_layout_2d(IMCL_F32, 35, lengths[i]), 1);
    }
    for (int order = 0; order < 3; order++) {
        check_gaussian_axis(context, imcl_layout_1d(IMCL_F32, 3000017), 0,
                            (double[]){30, 1000, 9000}[order], order);
        check_gaussian_axis(context, imcl_layout_3d(IMCL_F32, 3, 3, 100003), 2, 30000, order);
    }
}

static void tiny_groups_are_right(void **state) {
    skip_gpu_shapes_on_a_cpu(*state);
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    params.shapes = IMCL_SHAPES_GPU;
    for (params.max_group_size = 1; params.max_group_size <= 4; params.max_group_size *= 4) {
        imcl_context *context = context_beside(*state, &params);
        check_gaussian(context, imcl_layout_2d(IMCL_F32, 701, 650), 0, GAUSSIAN_PLAIN,
                       &(imcl_gaussian_params)IMCL_GAUSSIAN_SIGMA(40));
        imcl_context_release(context);
    }
}

// The sizes stay within a few classes, to spare the compiler.
static void random_volumes_and_options_are_right(void **state) {
    uint64_t seed = 12;
    for (int round = 0; round < 45; round++) {
        imcl_layout grid = imcl_layout_3d(IMCL_F32, 65 + (int64_t)random_below(&seed, 30),
                                          73 + (int64_t)random_below(&seed, 7),
                                          17 + (int64_t)random_below(&seed, 3));
        imcl_gaussian_params params = IMCL_GAUSSIAN_DEFAULTS;
        const gaussian_kind kind = (gaussian_kind)(round % 3);
        for (int axis = 0; axis < 3; axis++) {
            const double s = 0.3 * pow(1.1, (double)random_below(&seed, 85));
            grid.spacing[axis] = 0.1 + (double)random_below(&seed, 30) / 10;
            params.sigma[axis] = axis == round % 7 ? 0 : 1.0001 * s * grid.spacing[axis];
            if (kind == GAUSSIAN_PLAIN && params.sigma[axis] > 0)
                params.order[axis] = (int)random_below(&seed, 3);
        }
        params.per_sample = random_below(&seed, 2);
        params.across_scale = random_below(&seed, 2);
        check_gaussian(*state, grid, (int)random_below(&seed, 3), kind, &params);
    }
}

static void the_terms_are_right_with_fewer_axes(void **state) {
    const imcl_layout grids[] = {imcl_layout_1d(IMCL_F32, 90), imcl_layout_1d(IMCL_F32, 1),
                                 imcl_layout_3d(IMCL_F32, 90, 77, 1)};
    for (size_t i = 0; i < COUNT(grids); i++)
        for (gaussian_kind kind = GAUSSIAN_MAGNITUDE; kind <= GAUSSIAN_LAPLACIAN; kind++)
            check_gaussian(*state, grids[i], 0, kind,
                           &(imcl_gaussian_params)IMCL_GAUSSIAN_SIGMA(2));
}

enum { LENGTH = 90 };

static void filter_line(imcl_context *context, const float *samples, double sigma, int order,
                        float *results) {
    const imcl_layout line = imcl_layout_1d(IMCL_F32, LENGTH);
    imcl_gaussian_params params = IMCL_GAUSSIAN_SIGMA(sigma);
    params.order[0] = order;
    imcl_image *image = image_holding(context, &line, samples);
    assert_ok(imcl_gaussian(image, image, &params));
    assert_ok(imcl_image_read(image, results));
    imcl_image_release(image);
}

static void a_constant_stays_exactly_that(void **state) {
    static const float constants[] = {0.1F, -12345.678F, FLT_MAX};
    static const double sigmas[] = {0.1, 0.3, 7, 1e4, INFINITY};
    float samples[LENGTH], results[LENGTH];
    for (size_t round = 0; round < 3 * COUNT(constants) * COUNT(sigmas); round++) {
        const int order = (int)(round / COUNT(constants) % 3);
        for (int i = 0; i < LENGTH; i++)
            samples[i] = constants[round % COUNT(constants)];
        filter_line(*state, samples, sigmas[round % COUNT(sigmas)], order, results);
        for (int i = 0; i < LENGTH; i++)
            assert_true(results[i] == (order ? 0 : samples[i]));
    }
}

static void a_ramp_and_a_parabola_give_1(void **state) {
    float samples[LENGTH], results[LENGTH];
    for (int order = 1; order <= 2; order++) {
        for (int i = 0; i < LENGTH; i++)
            samples[i] = (float)(pow(i - 45, order) / order);
        filter_line(*state, samples, 2, order, results);
        assert_true(fabsf(results[45] - 1) < 1e-4);
    }
}

static void tiny_and_huge_sigmas_give_their_limits(void **state) {
    static const double sigmas[] = {1e-300, 1e-3, 0.05, 1e9, 1e300, INFINITY};
    static const double taps[][3] = {{0, 1, 0}, {-0.5, 0, 0.5}, {1, -2, 1}};
    const imcl_layout line = imcl_layout_1d(IMCL_F32, LENGTH);
    float *samples = draw_signals(&line, 0, 1), results[LENGTH];
    double wanted[LENGTH];
    for (size_t round = 0; round < 3 * COUNT(sigmas); round++) {
        const double sigma = sigmas[round / 3], *tap = taps[round % 3];
        for (int i = 0; i < LENGTH; i++)
            wanted[i] = sigma > 1 ? tap[1] == 1 ? (samples[0] + samples[LENGTH - 1]) / 2 : 0
                                  : tap[0] * samples[i - (i > 0)] + tap[1] * samples[i] +
                                        tap[2] * samples[i + (i < LENGTH - 1)];
        filter_line(*state, samples, sigma, (int)(round % 3), results);
        assert_samples_near(&line, results, wanted, 1e-6);
    }
    free(samples);
}

static void the_largest_floats_do_not_overflow(void **state) {
    const imcl_layout line = imcl_layout_1d(IMCL_F32, LENGTH);
    float *samples = draw_signals(&line, 0, 9), results[LENGTH];
    for (int i = 0; i < LENGTH; i++)
        samples[i] *= 0.99F * FLT_MAX;
    double *wanted = wanted_gaussian(&line, GAUSSIAN_PLAIN,
                                     &(imcl_gaussian_params)IMCL_GAUSSIAN_SIGMA(9), samples);
    filter_line(*state, samples, 9, 0, results);
    assert_samples_near(&line, results, wanted, 1e-5 * FLT_MAX);
    free(samples);
    free(wanted);
}

// The input repeats one column along z, so every column of the result is the same.
static void more_than_2_to_the_32_samples_work(void **state) {
    skip_without_a_large_gpu(*state);
    const imcl_layout grid = imcl_layout_3d(IMCL_F32, 1630, 1620, 1640);
    const imcl_layout column = imcl_layout_3d(IMCL_F32, 1, 1, grid.size[2]);
    const imcl_gaussian_params params = IMCL_GAUSSIAN_SIGMA(30);
    float *samples = draw_signals(&column, 2, 30);
    double *wanted = wanted_gaussian(&column, GAUSSIAN_PLAIN, &params, samples);
    imcl_layout repeated = grid;
    repeated.stride[0] = repeated.stride[1] = 0;
    repeated.stride[2] = sizeof(float);
    imcl_image *stored = image_holding(*state, &column, samples), *input = NULL, *last = NULL;
    imcl_image *output = image_holding(*state, &grid, NULL);
    assert_ok(imcl_image_view(stored, &repeated, 0, &input));
    assert_ok(imcl_gaussian(input, output, &params));
    assert_ok(imcl_image_crop(output, (int64_t[]){1629, 1619, 0}, column.size, &last));
    assert_ok(imcl_convert(last, stored));
    assert_ok(imcl_image_read(stored, samples));
    assert_samples_near(&column, samples, wanted, 1e-5);
    imcl_image *images[] = {stored, input, output, last};
    for (size_t i = 0; i < COUNT(images); i++)
        imcl_image_release(images[i]);
    free(samples);
    free(wanted);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_is_a_convolution_with_the_kernel),
        cmocka_unit_test(any_sigma_and_length_is_right),
        cmocka_unit_test(tiny_groups_are_right),
        cmocka_unit_test(random_volumes_and_options_are_right),
        cmocka_unit_test(the_terms_are_right_with_fewer_axes),
        cmocka_unit_test(a_constant_stays_exactly_that),
        cmocka_unit_test(a_ramp_and_a_parabola_give_1),
        cmocka_unit_test(tiny_and_huge_sigmas_give_their_limits),
        cmocka_unit_test(the_largest_floats_do_not_overflow),
        cmocka_unit_test(more_than_2_to_the_32_samples_work),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
