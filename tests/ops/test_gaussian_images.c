// The Gaussian over each pixel type and kind of image; NaN and masks; its memory; its refusals.
#include "reference/convert.h"
#include "support/gaussian.h"
#include "support/images.h"

#include <math.h>

enum { WIDTH = 90, HEIGHT = 77, PIXELS = WIDTH * HEIGHT };

static const imcl_gaussian_params blur = IMCL_GAUSSIAN_SIGMA(2.5);

static imcl_layout picture(imcl_type type, int channels) {
    const imcl_layout grid = imcl_layout_2d(type, WIDTH, HEIGHT);
    return imcl_layout_like(&grid, type, channels);
}

static void assert_image_near(imcl_image *image, const double *wanted, double tolerance) {
    void *got = zeroed(imcl_layout_bytes(imcl_image_layout(image)), 1);
    assert_ok(imcl_image_read(image, got));
    assert_samples_near(imcl_image_layout(image), got, wanted, tolerance);
    free(got);
}

static void any_type_goes_in_and_comes_out_rounded_and_saturated(void **state) {
    skip_unless_sweeping(*state);
    static double pixels[PIXELS], unused[PIXELS];
    const imcl_layout floats = picture(IMCL_F32, 1);
    const imcl_type last = imcl_context_device(*state)->has_fp64 ? IMCL_F64 : IMCL_F32;
    for (imcl_type from = IMCL_U8; from <= last; from++) {
        const imcl_type to = (from + 7) % (last + 1);
        const imcl_layout layout = picture(from, 1);
        float *samples = draw_signals(&floats, 0, 9);
        for (size_t i = 0; i < PIXELS; i++)
            samples[i] = (float)reference_store(from, pixels, i, 900 * samples[i]);
        double *wanted = wanted_gaussian(&floats, GAUSSIAN_PLAIN, &blur, samples);
        for (size_t i = 0; i < PIXELS; i++)
            if (fabsl(reference_store(to, unused, i, wanted[i]) - wanted[i]) > 0.5)
                wanted[i] = (double)reference_load(to, unused, i);
        imcl_image *input = image_holding(*state, &layout, pixels), *output = NULL;
        assert_ok(imcl_image_create_like(input, to, &output));
        assert_ok(imcl_gaussian(input, output, &blur));
        assert_image_near(output, wanted, 0.01 + (to < IMCL_F32 ? 0.5 : 0));
        imcl_image_release(input);
        imcl_image_release(output);
        free(samples);
        free(wanted);
    }
}

static void channels_and_any_strides_give_the_same_result(void **state) {
    static float host[2][12 * PIXELS];
    uint64_t seed = 3;
    for (int round = 0; round < 6; round++) {
        const imcl_layout layout = picture(IMCL_F32, 2 + round % 3);
        float *samples = draw_signals(&layout, round % 2, 9);
        double *wanted = wanted_gaussian(&layout, GAUSSIAN_PLAIN, &blur, samples);
        imcl_image *input = tangled_image(*state, layout, host[0], &seed);
        imcl_image *output = tangled_image(*state, layout, host[1], &seed);
        assert_ok(imcl_image_write(input, samples));
        assert_ok(imcl_gaussian(input, output, &blur));
        assert_image_near(output, wanted, 1e-5);
        imcl_image_release(input);
        imcl_image_release(output);
        free(samples);
        free(wanted);
    }
}

static void the_output_may_overlap_the_input(void **state) {
    const imcl_layout layout = picture(IMCL_F32, 1);
    float *samples = draw_signals(&layout, 0, 9);
    for (gaussian_kind kind = GAUSSIAN_PLAIN; kind <= GAUSSIAN_LAPLACIAN; kind++) {
        double *wanted = wanted_gaussian(&layout, kind, &blur, samples);
        imcl_image *input = image_holding(*state, &layout, samples), *output = NULL;
        assert_ok(imcl_image_flip(input, 1, &output));
        assert_ok(run_gaussian(kind, input, output, &blur));
        assert_image_near(output, wanted, 1e-5);
        imcl_image_release(input);
        imcl_image_release(output);
        free(wanted);
    }
    free(samples);
}

static void a_nan_is_an_error_at_the_next_wait_and_only_then(void **state) {
    static float samples[PIXELS], results[PIXELS];
    const imcl_layout layout = picture(IMCL_F32, 1);
    imcl_image *input = image_around(*state, &layout, samples);
    imcl_image *output = image_holding(*state, &layout, NULL);
    imcl_image *on_host = image_around(*state, &layout, samples);
    imcl_image *other = image_holding(*state, &layout, NULL), *spare = NULL;
    void *pixels = NULL;
    assert_ok(imcl_image_flip(other, 0, &spare));
    for (int round = 0; round < 12; round++) {
        const int at = (int[]){0, PIXELS - 1, 4321}[round % 3];
        samples[at] = round % 2 ? NAN : -INFINITY;
        assert_ok(run_gaussian((gaussian_kind)(round % 3), input, output, &blur));
        assert_ok(imcl_image_write(spare, results)); // writing is no wait for results
        assert_fails(round % 4 == 0   ? imcl_finish(*state)
                     : round % 4 == 1 ? imcl_image_read(output, results)
                     : round % 4 == 2 ? imcl_image_map(output, IMCL_READ, &pixels)
                                      : imcl_gaussian(input, on_host, &blur),
                     IMCL_ERROR_NOT_FINITE, "the input has a NaN");
        samples[at] = 0;
        assert_memory_equal(results, samples, sizeof results); // filtering in place lost nothing
        assert_ok(imcl_finish(*state));
        assert_ok(imcl_gaussian(input, output, &blur));
        assert_image_holds(output, samples);
    }
    imcl_image_release(input);
    imcl_image_release(output);
    imcl_image_release(on_host);
    imcl_image_release(other);
    imcl_image_release(spare);
}

// The mask leaves out the right half, which is wider than the filling reaches.
static void check_masked(imcl_context *context, bool fill_only) {
    static float products[PIXELS], weights[PIXELS], results[PIXELS];
    static uint16_t marks[PIXELS];
    const imcl_layout layout = picture(IMCL_F32, 1), of_mask = picture(IMCL_U16, 1);
    float *samples = draw_signals(&layout, 0, 9);
    for (int i = 0; i < PIXELS; i++) {
        samples[i] = i % 17 == 0 ? NAN : i % 101 == 0 ? INFINITY : samples[i];
        marks[i] = i % WIDTH < WIDTH / 2 ? 256 : 0;
        weights[i] = (float)(marks[i] && isfinite(samples[i]));
        products[i] = weights[i] > 0 ? samples[i] : 0;
    }
    imcl_gaussian_params params = blur;
    params.fill_only = fill_only;
    imcl_image *image = image_holding(context, &layout, samples);
    imcl_image *mask = image_holding(context, &of_mask, marks);
    assert_ok(imcl_gaussian_masked(image, mask, image, &params));
    assert_ok(imcl_image_read(image, results));

    double *sums = wanted_gaussian(&layout, GAUSSIAN_PLAIN, &blur, products);
    double *shares = wanted_gaussian(&layout, GAUSSIAN_PLAIN, &blur, weights);
    for (int i = 0; i < PIXELS; i++) {
        if (fill_only && weights[i] > 0)
            assert_true(results[i] == samples[i]);
        else if (shares[i] > 0.0101)
            assert_true(fabs(results[i] - sums[i] / shares[i]) < 2e-6 / shares[i]);
        else if (shares[i] < 0.0099)
            assert_true(isnan(results[i]));
    }
    assert_true(isfinite(results[WIDTH / 2 + 3]) && isnan(results[WIDTH - 1]));
    imcl_image_release(image);
    imcl_image_release(mask);
    free(samples);
    free(sums);
    free(shares);
}

static void masked_smoothing_skips_what_does_not_count(void **state) {
    check_masked(*state, false);
    check_masked(*state, true);
}

static void a_lone_sample_that_counts_keeps_its_value(void **state) {
    static float samples[PIXELS];
    const imcl_layout layout = picture(IMCL_F32, 1);
    for (int i = 0; i < PIXELS; i++)
        samples[i] = i == 3000 ? 7 : NAN;
    imcl_image *image = image_around(*state, &layout, samples);
    assert_ok(
        imcl_gaussian_masked(image, NULL, image, &(imcl_gaussian_params)IMCL_GAUSSIAN_SIGMA(50)));
    assert_true(fabsf(samples[3000] - 7) < 1e-4);
    imcl_image_release(image);
}

static void scratch_is_small_and_another_sigma_builds_nothing(void **state) {
    const imcl_layout grids[] = {imcl_layout_2d(IMCL_F32, 65, 65), imcl_layout_1d(IMCL_F32, 100000),
                                 imcl_layout_2d(IMCL_F32, 129, 4000)};
    for (size_t i = 0; i < COUNT(grids); i++) {
        imcl_context *context = context_beside(*state, NULL);
        float *samples = draw_signals(&grids[i], 0, 1);
        imcl_image *image = image_holding(context, &grids[i], samples);
        imcl_call_begin(context, IMCL_CALL_PREPARE);
        assert_ok(imcl_call_end(context, imcl_gaussian(image, image, NULL)));
        const imcl_usage prepared = imcl_context_usage(context);
        assert_in_range(prepared.scratch_bytes, 0, imcl_layout_pixels(&grids[i]));
        assert_ok(imcl_gaussian(image, image, &(imcl_gaussian_params)IMCL_GAUSSIAN_SIGMA(900)));
        assert_int_equal(imcl_context_usage(context).programs, prepared.programs);
        assert_int_equal(imcl_context_usage(context).allocations, prepared.allocations);
        imcl_image_release(image);
        imcl_context_release(context);
        free(samples);
    }
}

// The layouts' memory is never touched, since the call is refused first.
static imcl_status try_layouts(imcl_context *context, gaussian_kind kind, imcl_layout from,
                               imcl_layout to, double sigma, int axis, int order) {
    static char nothing;
    imcl_gaussian_params params = IMCL_GAUSSIAN_SIGMA(sigma);
    params.order[axis] = order;
    imcl_image *input = image_around(context, &from, &nothing);
    imcl_image *output = image_around(context, &to, &nothing);
    const imcl_status status = run_gaussian(kind, input, output, &params);
    imcl_image_release(input);
    imcl_image_release(output);
    return status;
}

static void bad_arguments_are_refused_with_their_cause(void **state) {
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    params.allow_fp64 = false;
    imcl_context *context = context_beside(*state, &params);
    const imcl_layout floats = picture(IMCL_F32, 1), bytes = picture(IMCL_U8, 1);
    const imcl_layout line = imcl_layout_1d(IMCL_U8, 2000000001);
    const imcl_status wrong = IMCL_ERROR_ARGUMENT;
    assert_fails(try_layouts(context, 0, floats, floats, -1, 0, 0), wrong, "sigma along x is -1");
    assert_fails(try_layouts(context, 0, floats, floats, NAN, 0, 0), wrong, "nan");
    assert_fails(try_layouts(context, 0, floats, floats, 1, 1, 3), wrong, "order along y is 3");
    assert_fails(try_layouts(context, 0, floats, floats, 1, 2, 1), wrong, "the input is 2D");
    assert_fails(try_layouts(context, 0, floats, floats, 0, 0, 1), wrong, "sigma 0 skips");
    assert_fails(try_layouts(context, 0, floats, bytes, 1, 0, 1), wrong, "output is u8");
    assert_fails(try_layouts(context, 0, floats, picture(IMCL_F32, 3), 1, 0, 0), wrong,
                 "3 channels");
    assert_fails(try_layouts(context, GAUSSIAN_LAPLACIAN, floats, bytes, 1, 0, 0), wrong, "signed");
    assert_fails(try_layouts(context, GAUSSIAN_MAGNITUDE, floats, floats, 1, 0, 1), wrong,
                 "must be 0");
    assert_fails(try_layouts(context, GAUSSIAN_MAGNITUDE, floats, floats, 0, 0, 0), wrong,
                 "every axis");
    assert_fails(try_layouts(context, 0, picture(IMCL_F64, 1), floats, 1, 0, 0),
                 IMCL_ERROR_UNSUPPORTED, "fp64");
    assert_fails(try_layouts(context, 0, line, line, 1, 0, 0), IMCL_ERROR_LIMIT, "2e9");
    imcl_layout fine = floats;
    fine.spacing[0] = 1e-19;
    assert_fails(try_layouts(context, 0, fine, floats, 1e-19, 0, 2), IMCL_ERROR_LIMIT, "overflows");
    assert_fails(imcl_gaussian(NULL, NULL, NULL), wrong, "input is NULL");
    check_gaussian(context, floats, 0, GAUSSIAN_PLAIN, &blur);
    imcl_context_release(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_type_goes_in_and_comes_out_rounded_and_saturated),
        cmocka_unit_test(channels_and_any_strides_give_the_same_result),
        cmocka_unit_test(the_output_may_overlap_the_input),
        cmocka_unit_test(a_nan_is_an_error_at_the_next_wait_and_only_then),
        cmocka_unit_test(masked_smoothing_skips_what_does_not_count),
        cmocka_unit_test(a_lone_sample_that_counts_keeps_its_value),
        cmocka_unit_test(scratch_is_small_and_another_sigma_builds_nothing),
        cmocka_unit_test(bad_arguments_are_refused_with_their_cause),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
