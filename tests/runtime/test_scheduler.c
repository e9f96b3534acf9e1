// What all operations in slabs share: the limit, the needs, cancelling, and losing nothing.
#include "support/slabs.h"

#include <math.h>
#include <stdio.h>

enum { LIMIT = 1 << 20, WIDTH = 1024, HEIGHT = 301, PIXELS = WIDTH * HEIGHT };

static const imcl_gaussian_params along_x = {sizeof along_x, {2, 0, 0}, .least_weight = 0};

// Rows of one value each, which smoothing along x leaves as they are.
static host_image stripes(imcl_context *context) {
    const host_image made = host_image_of(context, imcl_layout_2d(IMCL_F32, WIDTH, HEIGHT), NULL);
    for (int i = 0; i < PIXELS; i++)
        ((float *)made.pixels)[i] = floorf((float)i / WIDTH);
    return made;
}

static void assert_holds_stripes(const float *pixels) {
    for (int i = 0; i < PIXELS; i++)
        assert_true(fabsf(pixels[i] - floorf((float)i / WIDTH)) < 1e-3F);
}

static imcl_needs needs_of(imcl_image *input, imcl_image *output, imcl_status wanted) {
    imcl_context *context = imcl_image_context(input);
    imcl_call_begin(context, IMCL_CALL_MEASURE);
    const imcl_status status = imcl_gaussian(input, output, &along_x);
    const imcl_needs needs = imcl_call_needs(context);
    assert_int_equal(imcl_call_end(context, status), wanted);
    return needs;
}

static void the_needs_are_known_beforehand(void **state) {
    progress_log log;
    for (int is_limited = 0; is_limited < 2; is_limited++) {
        imcl_context *context = limited_context(*state, is_limited ? LIMIT : UINT64_MAX, &log);
        const host_image input = stripes(context);
        const host_image output = host_image_of(context, *imcl_image_layout(input.image), NULL);
        const imcl_needs needs = needs_of(input.image, output.image, IMCL_OK);
        assert_in_range(needs.device_bytes, 2 * input.bytes, 2 * input.bytes + input.bytes / 8);
        assert_in_range(needs.buffer_bytes, input.bytes, input.bytes + 8192);
        assert_int_equal(needs.sweeps, is_limited);
        assert_int_equal(needs.host_bytes, 0);
        assert_int_equal(needs_of(input.image, input.image, IMCL_OK).host_bytes,
                         is_limited ? input.bytes : 0);
        const imcl_usage before = imcl_context_usage(context);
        assert_int_equal(before.allocations + before.programs + (uint64_t)log.calls, 0);

        assert_ok(imcl_gaussian(input.image, output.image, &along_x));
        assert_holds_stripes(output.pixels);
        assert_int_equal(log.calls, is_limited ? needs.slabs + 1 : 0);
        assert_string_equal(log.operation, is_limited ? "gaussian" : "");
        const uint64_t used = imcl_context_usage(context).scratch_bytes;
        assert_true(is_limited ? used <= LIMIT : used == needs.device_bytes);
        release_host_image(&input);
        release_host_image(&output);
        imcl_context_release(context);
    }
}

static void a_cap_on_one_buffer_is_enough(void **state) {
    imcl_context_params params = usual_params();
    params.max_buffer_bytes = LIMIT / 2;
    imcl_context *context = context_beside(*state, &params);
    const host_image image = stripes(context);
    assert_true(needs_of(image.image, image.image, IMCL_OK).slabs > 2);
    assert_ok(imcl_gaussian(image.image, image.image, &along_x));
    assert_holds_stripes(image.pixels);
    release_host_image(&image);
    imcl_context_release(context);
}

static void cancelling_or_a_late_nan_loses_nothing(void **state) {
    progress_log log;
    imcl_context *context = limited_context(*state, LIMIT, &log);
    const host_image image = stripes(context);
    float *pixels = image.pixels;
    pixels[1] = 1000; // smoothing would spread it
    for (int turn = 1; turn <= 3; turn++) {
        log = (progress_log){.cancels_at = turn};
        assert_fails(imcl_gaussian(image.image, image.image, &along_x), IMCL_ERROR_CANCELLED,
                     "gaussian: cancelled");
        assert_int_equal(log.calls, turn);
    }
    log = (progress_log){0};
    pixels[PIXELS - 1] = NAN;
    assert_fails(imcl_gaussian(image.image, image.image, &along_x), IMCL_ERROR_NOT_FINITE, "NaN");
    assert_true(pixels[0] == 0 && pixels[1] == 1000);
    pixels[1] = 0;
    pixels[PIXELS - 1] = HEIGHT - 1;
    assert_ok(imcl_gaussian(image.image, image.image, &along_x));
    assert_holds_stripes(pixels);
    release_host_image(&image);
    imcl_context_release(context);
}

// Within a call, slabs see what was written before them, and may go to the device's own images.
static void slabs_mix_with_other_work(void **state) {
    progress_log log;
    imcl_context *context = limited_context(*state, 2 * (uint64_t)LIMIT, &log);
    const host_image image = stripes(context);
    const imcl_layout *layout = imcl_image_layout(image.image);
    imcl_image *on_device = image_holding(context, layout, NULL), *top = NULL, *bottom = NULL;
    assert_ok(imcl_image_crop(image.image, (int64_t[]){0, 0}, (int64_t[]){WIDTH, 1}, &top));
    assert_ok(
        imcl_image_crop(image.image, (int64_t[]){0, HEIGHT - 1}, (int64_t[]){WIDTH, 1}, &bottom));
    imcl_call_begin(context, IMCL_CALL_RUN);
    assert_ok(imcl_convert(bottom, top));
    assert_ok(imcl_call_end(context, imcl_gaussian(image.image, on_device, &along_x)));
    assert_took_slabs(&log, 2);
    float *pixels = image.pixels;
    assert_ok(imcl_image_read(on_device, pixels));
    for (int x = 0; x < WIDTH; x++)
        pixels[x] -= HEIGHT - 1;
    assert_holds_stripes(pixels);
    imcl_image_release(top);
    imcl_image_release(bottom);
    imcl_image_release(on_device);
    release_host_image(&image);
    imcl_context_release(context);
}

static void too_many_labels_leave_the_output_alone(void **state) {
    progress_log log;
    imcl_context *context = limited_context(*state, LIMIT, &log);
    const imcl_layout grid = imcl_layout_2d(IMCL_U8, WIDTH, HEIGHT);
    const host_image mask = host_image_of(context, grid, NULL),
                     labels = host_image_of(context, grid, NULL);
    for (int i = 0; i < PIXELS; i++)
        ((uint8_t *)mask.pixels)[i] = i % 2 == 1;
    imcl_image *ballast = image_holding(context, &grid, NULL);
    uint64_t count = 0;
    assert_fails(imcl_label(mask.image, labels.image, &count, NULL), IMCL_ERROR_OVERFLOW,
                 "512 labels");
    assert_true(count == WIDTH / 2 && log.calls > 2);
    for (int i = 0; i < PIXELS; i++)
        assert_int_equal(((uint8_t *)labels.pixels)[i], 0xA5);
    imcl_image_release(ballast);
    release_host_image(&mask);
    release_host_image(&labels);
    imcl_context_release(context);
}

static void slabs_take_over_where_the_pixels_ask_for_more_memory(void **state) {
    progress_log log;
    imcl_context *context = limited_context(*state, 4 * (uint64_t)LIMIT, &log);
    const host_image labels = host_image_of(context, imcl_layout_2d(IMCL_I32, WIDTH, HEIGHT), NULL);
    for (int32_t i = 0; i < PIXELS; i++)
        ((int32_t *)labels.pixels)[i] = i;
    imcl_statistics *statistics = NULL;
    imcl_call_begin(context, IMCL_CALL_RUN);
    assert_ok(imcl_call_end(context, imcl_measure_labels(labels.image, NULL, &statistics, NULL)));
    assert_took_slabs(&log, 2);
    assert_int_equal(imcl_statistics_count(statistics), PIXELS - 1);
    assert_int_equal(imcl_statistics_at(statistics, PIXELS - 2).first[1], HEIGHT - 1);
    imcl_statistics_release(statistics);
    release_host_image(&labels);
    imcl_context_release(context);
}

static void what_cannot_be_cut_is_refused_with_its_bytes(void **state) {
    progress_log log;
    imcl_context *context = limited_context(*state, LIMIT, &log);
    const host_image line = host_image_of(context, imcl_layout_1d(IMCL_F32, PIXELS), NULL);
    assert_fails(
        imcl_gaussian(line.image, line.image, &(imcl_gaussian_params)IMCL_GAUSSIAN_SIGMA(1e5)),
        IMCL_ERROR_MEMORY, "the thinnest slab, of 308224");
    const host_image mask = host_image_of(context, imcl_layout_1d(IMCL_U8, PIXELS), NULL);
    imcl_call_begin(context, IMCL_CALL_MEASURE);
    assert_int_equal(imcl_morphology(line.image, mask.image, NULL), IMCL_ERROR_MEMORY);
    const imcl_needs needs = imcl_call_needs(context);
    assert_ok(imcl_call_end(context, IMCL_OK));
    assert_in_range(needs.device_bytes, 5 * PIXELS, 6 * PIXELS);
    char message[128];
    snprintf(message, sizeof message, "morphology: out of device memory; it needs %llu bytes",
             (unsigned long long)needs.device_bytes);
    assert_fails(imcl_morphology(line.image, mask.image, NULL), IMCL_ERROR_MEMORY, message);
    assert_int_equal(log.calls, 0);
    release_host_image(&line);
    release_host_image(&mask);
    imcl_context_release(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_needs_are_known_beforehand),
        cmocka_unit_test(a_cap_on_one_buffer_is_enough),
        cmocka_unit_test(cancelling_or_a_late_nan_loses_nothing),
        cmocka_unit_test(slabs_mix_with_other_work),
        cmocka_unit_test(too_many_labels_leave_the_output_alone),
        cmocka_unit_test(slabs_take_over_where_the_pixels_ask_for_more_memory),
        cmocka_unit_test(what_cannot_be_cut_is_refused_with_its_bytes),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
