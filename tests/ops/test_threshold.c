#include "reference/convert.h"
#include "reference/masks.h"
#include "support/images.h"

#include <float.h>

enum { MOST_VALUES = 64 };

static void check_bounds(imcl_image *image, const void *pixels,
                         const imcl_threshold_params *params) {
    const imcl_layout *layout = imcl_image_layout(image);
    const imcl_layout bytes = imcl_layout_like(layout, IMCL_U8, 1);
    const bool is_narrow = layout->type == IMCL_F32;
    const long double lower = is_narrow ? (float)params->lower : params->lower,
                      upper = is_narrow ? (float)params->upper : params->upper;
    const guarded mask = make_guarded(imcl_image_context(image), &bytes);
    assert_ok(imcl_threshold(image, mask.image, params));
    const uint8_t *marks = read_guarded(&mask);
    for (int64_t i = 0; i < layout->size[0]; i++) {
        const long double value = reference_load(layout->type, pixels, (size_t)i);
        assert_int_equal(marks[i], (params->exclude_lower ? value > lower : value >= lower) &&
                                       value <= upper);
    }
    release_guarded(&mask);
}

// Every pair of these is a range, and each of them and its neighbours a value.
static void check_type(imcl_context *context, imcl_type type) {
    static const double edges[] = {-INFINITY, -0x1p63, -128.5, -1,     -0.0,   1e-50, 0.1,     1,
                                   255,       65535,   0x1p53, 0x1p63, 0x1p64, 1e300, INFINITY};
    uint64_t pixels[MOST_VALUES] = {0};
    size_t count = 0;
    for (size_t i = 0; i < COUNT(edges); i++)
        for (int step = -1; step <= 1; step++)
            reference_store(type, pixels, count++, step ? (long double)edges[i] + step : edges[i]);
    reference_store(type, pixels, count++, NAN);
    const imcl_layout line = imcl_layout_1d(type, (int64_t)count);
    imcl_image *image = image_holding(context, &line, pixels);
    for (size_t low = 0; low < COUNT(edges); low++)
        for (size_t high = low; high < COUNT(edges); high++)
            for (int excludes = 0; excludes < 2; excludes++)
                check_bounds(image, pixels,
                             &(imcl_threshold_params){sizeof(imcl_threshold_params), edges[low],
                                                      edges[high], excludes});
    imcl_image_release(image);
}

static void the_usual_types_are_cut_exactly(void **state) {
    check_type(*state, IMCL_U8);
    check_type(*state, IMCL_F32);
}

static void so_are_the_others(void **state) {
    skip_unless_sweeping(*state);
    for (imcl_type type = IMCL_I8; type <= IMCL_F64; type++)
        check_type(*state, type);
}

static double otsu_of(imcl_context *context, imcl_layout layout, const void *pixels,
                      uint64_t *seed) {
    double threshold = 0;
    static uint32_t host[2 * 71 * 71 * 10];
    imcl_image *image = tangled_image(context, layout, host, seed);
    assert_ok(imcl_image_write(image, pixels));
    assert_ok(imcl_otsu(image, &threshold));
    imcl_image_release(image);
    return threshold;
}

static void otsu_is_exact_for_integers(void **state) {
    static uint16_t values[70 * 70 * 9];
    uint64_t seed = 1;
    for (int round = 0; round < 30; round++) {
        const imcl_layout layout =
            imcl_layout_3d(IMCL_U16, 1 + (int64_t)random_below(&seed, 70),
                           10 + (int64_t)random_below(&seed, 60), 1 + round % 9);
        const uint64_t spread = UINT64_C(4) << round % 13;
        for (int64_t i = 0; i < imcl_layout_pixels(&layout); i++)
            values[i] = (uint16_t)((uint64_t)round + random_below(&seed, spread) +
                                   (i / 7 % 3 ? 0 : random_below(&seed, 2 * spread)));
        assert_int_equal(otsu_of(*state, layout, values, &seed),
                         reference_otsu(values, imcl_layout_pixels(&layout)));
    }
}

// Three equal classes, equally far apart, are parted as well below the middle one as above it.
static void otsu_takes_the_lower_of_two_equal_cuts(void **state) {
    uint16_t values[3 * 49];
    uint64_t seed = 3;
    for (int each = 1; each <= 49; each += 6) {
        for (int i = 0; i < 3 * each; i++)
            values[i] = (uint16_t)(11 + i % 3 * 7 * each);
        assert_int_equal(otsu_of(*state, imcl_layout_2d(IMCL_U16, each, 3), values, &seed), 11);
    }
}

static void otsu_parts_floats_and_wide_integers(void **state) {
    uint64_t seed = 1;
    const imcl_layout floats = imcl_layout_1d(IMCL_F32, 6), integers = imcl_layout_1d(IMCL_I32, 4);
    assert_true(otsu_of(*state, floats, (const float[]){-6, NAN, 10.2F, 250, INFINITY, 240},
                        &seed) == nextafterf(11, 0));
    assert_true(otsu_of(*state, floats, (const float[]){3, 3, 3, NAN, 3, -INFINITY}, &seed) == 3);
    assert_true(
        isnan(otsu_of(*state, floats, (const float[]){NAN, NAN, NAN, NAN, NAN, INFINITY}, &seed)));
    assert_true(fabs(otsu_of(*state, floats, (const float[]){-FLT_MAX, FLT_MAX, 1, -FLT_MAX, 1, 1},
                             &seed)) < FLT_MAX);
    const double cut = otsu_of(
        *state, integers, (const int32_t[]){INT32_MIN, -2000000000, INT32_MAX, 1900000000}, &seed);
    assert_true(cut >= -2000000000 && cut < -2000000000 + 65536);
}

static void otsu_leaves_all_of_a_dark_class_of_floats_dark(void **state) {
    float values[100];
    uint64_t seed = 2;
    for (int i = 0; i < 100; i++)
        values[i] = (float)(i < 50 ? i : 950 + i);
    const double cut = otsu_of(*state, imcl_layout_1d(IMCL_F32, 100), values, &seed);
    assert_true(cut >= 49 && cut < 1000);
    const float close[] = {7, nextafterf(7, 8), 7};
    assert_true(otsu_of(*state, imcl_layout_1d(IMCL_F32, 3), close, &seed) == 7);
}

static void a_mask_may_replace_its_input_and_bad_arguments_are_named(void **state) {
    const imcl_layout line = imcl_layout_1d(IMCL_U8, 9), wide = imcl_layout_1d(IMCL_I64, 9);
    imcl_image *image = image_holding(*state, &line, (const uint8_t[]){9, 0, 0, 0, 0, 0, 0, 4, 0}),
               *flipped = NULL;
    imcl_image *other = image_holding(*state, &wide, NULL);
    double threshold = 0;
    assert_ok(imcl_image_flip(image, 0, &flipped));
    assert_ok(imcl_threshold(flipped, image, NULL));
    assert_image_holds(image, (const uint8_t[]){0, 1, 0, 0, 0, 0, 0, 0, 1});
    assert_fails(imcl_threshold(image, other, NULL), IMCL_ERROR_ARGUMENT, "must be u8");
    assert_fails(
        imcl_threshold(image, image,
                       &(imcl_threshold_params){sizeof(imcl_threshold_params), NAN, 1, false}),
        IMCL_ERROR_ARGUMENT, "in order");
    assert_fails(imcl_otsu(other, &threshold), IMCL_ERROR_ARGUMENT, "32 bits");
    imcl_image_release(image);
    imcl_image_release(flipped);
    imcl_image_release(other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_usual_types_are_cut_exactly),
        cmocka_unit_test(so_are_the_others),
        cmocka_unit_test(otsu_is_exact_for_integers),
        cmocka_unit_test(otsu_takes_the_lower_of_two_equal_cuts),
        cmocka_unit_test(otsu_parts_floats_and_wide_integers),
        cmocka_unit_test(otsu_leaves_all_of_a_dark_class_of_floats_dark),
        cmocka_unit_test(a_mask_may_replace_its_input_and_bad_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
