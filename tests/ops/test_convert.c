#include "reference/convert.h"
#include "support/images.h"

#include <math.h>

static const long double magnitudes[] = {
    0,           0.49,          0.5,         1.5,         2.5,         127,
    127.5,       128,           254.5,       255.5,       32767.5,     65535,
    65536,       0x1p24L + 1,   0x1p31,      0x1p31L - 1, 0x1p32,      0x1p32L - 1,
    0x1p53L + 1, 0x1p63L - 1,   0x1p63,      0x1p64,      0x1p64L - 1, 0x1p23L - 0.5,
    0x1p23L + 1, 0x1p31L - 0.5, 0x1p52L + 1, 1e30,        1e300,       INFINITY};

enum { VALUES = 2 * COUNT(magnitudes) + 1, NAN_INDEX = VALUES - 1 };

static void check_pair(imcl_context *context, imcl_type from, imcl_type to) {
    uint64_t in[VALUES], out[VALUES], wanted[VALUES];
    bool stays_nan = false;
    for (size_t i = 0; i < VALUES; i++) {
        const long double value = i == NAN_INDEX ? NAN : magnitudes[i / 2] * (i % 2 ? -1 : 1);
        stays_nan = isnan(reference_store(to, wanted, i, reference_store(from, in, i, value)));
    }
    const imcl_layout in_layout = imcl_layout_1d(from, VALUES);
    const imcl_layout out_layout = imcl_layout_1d(to, VALUES);
    imcl_image *input = image_around(context, &in_layout, in);
    imcl_image *output = image_around(context, &out_layout, out);
    assert_ok(imcl_convert(input, output));
    if (memcmp(out, wanted, (VALUES - (size_t)stays_nan) * imcl_type_size(to)) != 0)
        fail_msg("%s to %s is wrong", imcl_type_name(from), imcl_type_name(to));
    if (stays_nan) {
        float narrow = 0;
        double wide = 0;
        memcpy(to == IMCL_F32 ? (void *)&narrow : (void *)&wide,
               (char *)out + NAN_INDEX * imcl_type_size(to), imcl_type_size(to));
        assert_true(isnan(narrow + wide));
    }
    imcl_image_release(input);
    imcl_image_release(output);
}

static void floats_round_and_saturate_into_integers(void **state) {
    check_pair(*state, IMCL_F32, IMCL_U32);
    check_pair(*state, IMCL_F32, IMCL_I64);
    if (imcl_context_device(*state)->has_fp64)
        check_pair(*state, IMCL_F64, IMCL_I8);
}

static void every_pair_of_types_rounds_and_saturates(void **state) {
    skip_unless_sweeping(*state);
    const imcl_type last = imcl_context_device(*state)->has_fp64 ? IMCL_F64 : IMCL_F32;
    for (imcl_type from = IMCL_U8; from <= last; from++)
        for (imcl_type to = IMCL_U8; to <= last; to++)
            check_pair(*state, from, to);
}

static void any_strides_and_channels_work(void **state) {
    // Two planes of 3 values, repeated along y by a stride of zero.
    const imcl_layout six = imcl_layout_1d(IMCL_U8, 6);
    imcl_layout planar = imcl_layout_2d(IMCL_U8, 3, 2);
    planar.channels = 2;
    planar.channel_stride = 3;
    planar.stride[1] = 0;
    imcl_image *values = image_holding(*state, &six, (uint8_t[]){1, 2, 3, 4, 5, 6});
    imcl_image *input = NULL, *output = NULL;
    assert_ok(imcl_image_view(values, &planar, 0, &input));
    assert_ok(imcl_image_create_like(input, IMCL_F32, &output));
    assert_ok(imcl_convert(input, output));
    assert_image_holds(output, (float[]){1, 4, 2, 5, 3, 6, 1, 4, 2, 5, 3, 6});
    imcl_image_release(values);
    imcl_image_release(input);
    imcl_image_release(output);
}

static void any_two_orders_in_memory_work(void **state) {
    enum { LONGEST = 40, MOST = (LONGEST + 1) * (LONGEST + 1) * (LONGEST + 1) * 4 };
    uint8_t *values = zeroed(MOST, 1), *host = zeroed(MOST, 1);
    float *wanted = zeroed(MOST, sizeof *wanted), *other_host = zeroed(MOST, sizeof *wanted);
    for (int i = 0; i < MOST; i++)
        wanted[i] = values[i] = (uint8_t)(i % 251);
    for (uint64_t round = 0, seed = 3; round < 60; round++) {
        int64_t size[3];
        for (int axis = 0; axis < 3; axis++)
            size[axis] = 1 + (int64_t)random_below(&seed, random_below(&seed, 3) ? LONGEST : 2);
        const imcl_layout grid = imcl_layout_3d(IMCL_U8, size[0], size[1], size[2]);
        const imcl_layout from = imcl_layout_like(&grid, IMCL_U8, 1 + (int)(round % 3));
        const imcl_layout to = imcl_layout_like(&from, IMCL_F32, from.channels);
        imcl_image *input = tangled_image(*state, from, host, &seed),
                   *output = round % 2 ? tangled_image(*state, to, other_host, &seed)
                                       : image_holding(*state, &to, NULL);
        assert_ok(imcl_image_write(input, values));
        assert_ok(imcl_convert(input, output));
        assert_image_holds(output, wanted);
        imcl_image_release(input);
        imcl_image_release(output);
    }
    free(values);
    free(host);
    free(other_host);
    free(wanted);
}

static void an_output_may_overlap_its_input(void **state) {
    enum { LENGTH = 100000 };
    int32_t *values = zeroed(LENGTH, sizeof *values);
    for (int i = 0; i < LENGTH; i++)
        values[i] = i;
    const imcl_layout layout = imcl_layout_1d(IMCL_I32, LENGTH);
    imcl_image *image = image_holding(*state, &layout, values), *flipped = NULL;
    assert_ok(imcl_image_flip(image, 0, &flipped));
    assert_ok(imcl_convert(image, flipped));
    assert_image_holds(flipped, values);
    imcl_image_release(image);
    imcl_image_release(flipped);
    free(values);
}

static void without_fp64_doubles_are_copied_but_not_converted(void **state) {
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    params.allow_fp64 = false;
    imcl_context *context = context_beside(*state, &params);
    check_pair(context, IMCL_F64, IMCL_F64);
    const imcl_layout layout = imcl_layout_1d(IMCL_F64, 3);
    imcl_image *wide = image_holding(context, &layout, NULL), *narrow = NULL;
    assert_ok(imcl_image_create_like(wide, IMCL_F32, &narrow));
    assert_fails(imcl_convert(wide, narrow), IMCL_ERROR_UNSUPPORTED, "input is f64");
    imcl_image_release(wide);
    imcl_image_release(narrow);
    imcl_context_release(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_round_and_saturate_into_integers),
        cmocka_unit_test(every_pair_of_types_rounds_and_saturates),
        cmocka_unit_test(any_strides_and_channels_work),
        cmocka_unit_test(any_two_orders_in_memory_work),
        cmocka_unit_test(an_output_may_overlap_its_input),
        cmocka_unit_test(without_fp64_doubles_are_copied_but_not_converted),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
