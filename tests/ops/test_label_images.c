// Labelling over each pixel type and kind of image; its memory; its refusals.
#include "reference/convert.h"
#include "support/images.h"
#include "support/label.h"

#include <math.h>

enum { WIDTH = 100, HEIGHT = 19, DEPTH = 11, VOXELS = WIDTH * HEIGHT * DEPTH };

typedef struct sample {
    imcl_layout grid;
    imcl_label_params params;
    uint8_t classes[VOXELS];
    uint32_t labels[VOXELS], count;
} sample;

static const sample *make_sample_of(int64_t width, int64_t depth, bool by_value) {
    static sample made;
    made.grid = imcl_layout_3d(IMCL_U8, width, VOXELS / width / depth, depth);
    made.params = (imcl_label_params){sizeof made.params, 0, by_value};
    uint8_t *classes = draw_classes(&made.grid, PATCHES, 5);
    memcpy(made.classes, classes, VOXELS);
    free(classes);
    made.count = reference_label(&made.grid, made.classes, &made.params, made.labels);
    return &made;
}

static const sample *make_sample(bool by_value) {
    return make_sample_of(WIDTH, DEPTH, by_value);
}

// Releases the images.
static void check_sample(const sample *wanted, imcl_image *mask, imcl_image *labels) {
    static uint64_t pixels[VOXELS];
    uint64_t count = 0;
    for (size_t i = 0; i < VOXELS; i++)
        reference_store(imcl_image_layout(labels)->type, pixels, i, wanted->labels[i]);
    assert_ok(imcl_label(mask, labels, &count, &wanted->params));
    assert_int_equal(count, wanted->count);
    assert_image_holds(labels, pixels);
    imcl_image_release(mask);
    imcl_image_release(labels);
}

// Classes that differ in one far bit, or that a careless conversion would lose.
static long double value_of_class(imcl_type type, int class, size_t index) {
    if (class == 0)
        return index % 2 ? -0.0 : 0.0;
    const long double high_bit = ldexpl(1, 8 * (int)imcl_type_size(type) - 2);
    const long double tiny = type == IMCL_F32 ? 0x1p-149L : 0x1p-1074L;
    return type >= IMCL_F32 ? (long double[]){tiny, -tiny, NAN}[class - 1]
                            : (long double[]){1, high_bit, high_bit + 1}[class - 1];
}

static void any_type_goes_in_and_any_integer_type_comes_out(void **state) {
    skip_unless_sweeping(*state);
    static const imcl_type outputs[] = {IMCL_U16, IMCL_I32, IMCL_I64, IMCL_I16, IMCL_U64};
    static uint64_t pixels[VOXELS];
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    params.allow_fp64 = false;
    imcl_context *context = context_beside(*state, &params);
    for (int by_value = 0; by_value < 2; by_value++) {
        const sample *wanted = make_sample(by_value);
        for (imcl_type type = IMCL_U8; type <= IMCL_F64; type++) {
            for (size_t i = 0; i < VOXELS; i++)
                reference_store(type, pixels, i, value_of_class(type, wanted->classes[i], i));
            const imcl_layout layout = imcl_layout_like(&wanted->grid, type, 1);
            imcl_image *mask = image_holding(context, &layout, pixels), *labels = NULL;
            assert_ok(imcl_image_create_like(mask, outputs[type % COUNT(outputs)], &labels));
            check_sample(wanted, mask, labels);
        }
    }
    imcl_context_release(context);
}

static void check_tangled(imcl_context *context, const sample *wanted, uint64_t *seed) {
    static int32_t host[2][3 * VOXELS];
    imcl_image *mask = tangled_image(context, wanted->grid, host[0], seed);
    assert_ok(imcl_image_write(mask, wanted->classes));
    check_sample(
        wanted, mask,
        tangled_image(context, imcl_layout_like(&wanted->grid, IMCL_I32, 1), host[1], seed));
}

static void any_strides_give_the_same_result(void **state) {
    uint64_t seed = 4;
    for (int round = 0; round < 30; round++)
        check_tangled(*state, make_sample(round % 2), &seed);
}

static void a_narrow_image_may_have_any_strides(void **state) {
    skip_unless_sweeping(*state);
    uint64_t seed = 5;
    for (int round = 0; round < 10; round++)
        check_tangled(*state, make_sample_of(5, 110, true), &seed);
}

static void the_labels_may_replace_the_mask(void **state) {
    static int32_t pixels[VOXELS];
    const sample *wanted = make_sample(true);
    const imcl_layout numbers = imcl_layout_like(&wanted->grid, IMCL_I32, 1);
    imcl_image *wholes[] = {image_holding(*state, &numbers, NULL),
                            image_around(*state, &numbers, pixels)};
    for (size_t i = 0; i < COUNT(wholes); i++) {
        imcl_image *mask = NULL;
        assert_ok(imcl_image_view(wholes[i], &wanted->grid, 7, &mask));
        assert_ok(imcl_image_write(mask, wanted->classes));
        check_sample(wanted, mask, wholes[i]);
    }
}

static void a_narrow_type_is_an_error_that_spares_the_labels(void **state) {
    uint8_t dots[600] = {0}, old[600];
    const imcl_layout line = imcl_layout_1d(IMCL_U8, 600),
                      signed_line = imcl_layout_1d(IMCL_I8, 600);
    for (size_t i = 0; i < 255; i++)
        dots[2 * i] = 1;
    imcl_image *mask = image_around(*state, &line, dots);
    imcl_image *labels = image_holding(*state, &line, NULL);
    imcl_image *signed_labels = image_holding(*state, &signed_line, NULL);
    uint64_t count = 0;
    assert_ok(imcl_label(mask, labels, NULL, NULL));
    assert_ok(imcl_image_read(labels, old));
    assert_int_equal(old[508], 255);
    assert_fails(imcl_label(mask, signed_labels, NULL, NULL), IMCL_ERROR_OVERFLOW,
                 "there are 255 labels; output is i8");
    dots[599] = 1;
    assert_fails(imcl_label(mask, labels, &count, NULL), IMCL_ERROR_OVERFLOW, "there are 256");
    assert_int_equal(count, 256);
    assert_image_holds(labels, old);
    imcl_image_release(mask);
    imcl_image_release(labels);
    imcl_image_release(signed_labels);
}

static void without_the_count_nothing_is_waited_for(void **state) {
    const sample *wanted = make_sample(false);
    imcl_image *mask = image_holding(*state, &wanted->grid, wanted->classes), *labels = NULL;
    assert_ok(imcl_image_create_like(mask, IMCL_U32, &labels));
    cl_event gate = clCreateUserEvent(imcl_context_cl(*state), NULL);
    assert_ok(imcl_wait_for_event(*state, gate));
    assert_ok(imcl_label(mask, labels, NULL, NULL)); // a wait would never end
    clSetUserEventStatus(gate, CL_COMPLETE);
    assert_image_holds(labels, wanted->labels);
    clReleaseEvent(gate);
    imcl_image_release(mask);
    imcl_image_release(labels);
}

static uint64_t prepare(imcl_context *context, imcl_layout grid) {
    imcl_image *mask = image_holding(context, &grid, NULL), *labels = NULL;
    uint64_t count = 1;
    assert_ok(imcl_image_create_like(mask, IMCL_U16, &labels));
    imcl_call_begin(context, IMCL_CALL_PREPARE);
    assert_ok(imcl_call_end(context, imcl_label(mask, labels, &count, NULL)));
    assert_int_equal(count, 0);
    imcl_image_release(mask);
    imcl_image_release(labels);
    return imcl_context_usage(context).scratch_bytes;
}

static void scratch_is_small_and_a_warm_call_builds_and_allocates_nothing(void **state) {
    static const int64_t widths[] = {1, 2, 3, 5, 9, 10, 11, 17, 33, 48, 49, 65, 73, 97, 640};
    imcl_context *context = context_beside(*state, NULL);
    for (size_t i = 0; i < COUNT(widths); i++)
        assert_in_range(prepare(context, imcl_layout_2d(IMCL_U8, widths[i], 5000)), 1,
                        3 * widths[i] * 5000);
    assert_in_range(prepare(context, imcl_layout_3d(IMCL_U8, 3, 97, 90)), 1, 3 * 3 * 97 * 90);
    const imcl_usage before = imcl_context_usage(context);
    prepare(context, imcl_layout_2d(IMCL_U8, 600, 4999));
    assert_int_equal(imcl_context_usage(context).programs, before.programs);
    assert_int_equal(imcl_context_usage(context).allocations, before.allocations + 2); // the images
    imcl_context_release(context);
}

// The layouts' memory is never touched, since the call is refused first.
static imcl_status try_layouts(imcl_context *context, imcl_layout from, imcl_layout to,
                               int connectivity, bool by_value) {
    static char nothing;
    const imcl_label_params params = {sizeof params, connectivity, by_value};
    imcl_image *mask = image_around(context, &from, &nothing);
    imcl_image *labels = image_around(context, &to, &nothing);
    const imcl_status status = imcl_label(mask, labels, NULL, &params);
    imcl_image_release(mask);
    imcl_image_release(labels);
    return status;
}

static void bad_arguments_are_refused_with_their_cause(void **state) {
    const imcl_layout flat = imcl_layout_2d(IMCL_U8, 9, 8), deep = imcl_layout_3d(IMCL_U8, 9, 8, 2);
    const imcl_layout huge = imcl_layout_3d(IMCL_U8, 16384, 8192, 8193);
    assert_fails(try_layouts(*state, flat, deep, 0, false), IMCL_ERROR_ARGUMENT,
                 "label: output is 9x8x2, input is 9x8");
    assert_fails(try_layouts(*state, flat, imcl_layout_like(&flat, IMCL_F32, 1), 0, false),
                 IMCL_ERROR_ARGUMENT, "output is f32");
    assert_fails(try_layouts(*state, imcl_layout_like(&flat, IMCL_U8, 3), flat, 0, false),
                 IMCL_ERROR_ARGUMENT, "3 channels");
    assert_fails(try_layouts(*state, flat, flat, 6, false), IMCL_ERROR_ARGUMENT,
                 "connectivity is 6; in a 2D image it must be 4 or 8");
    assert_fails(try_layouts(*state, deep, deep, 8, false), IMCL_ERROR_ARGUMENT, "6, 18 or 26");
    assert_fails(try_layouts(*state, deep, deep, -2, false), IMCL_ERROR_ARGUMENT, "is -2");
    assert_fails(try_layouts(*state, huge, huge, 0, false), IMCL_ERROR_LIMIT, "2^40");
    assert_fails(imcl_label(NULL, NULL, NULL, NULL), IMCL_ERROR_ARGUMENT, "mask is NULL");
    const imcl_layout slice = imcl_layout_3d(IMCL_U8, 9, 8, 1);
    assert_int_equal(check_label(*state, &slice, CHECKER, 8, false), 1);
}

// Only a call that measures can pretend to have such images on the device.
static void one_piece_has_a_limit(void **state) {
    const imcl_layout big = imcl_layout_3d(IMCL_U8, 2048, 2048, 1024);
    const imcl_layout huge = imcl_layout_3d(IMCL_U8, 2048, 2048, 2048);
    for (int by_value = 0; by_value < 2; by_value++) {
        imcl_image *image = NULL;
        imcl_call_begin(*state, IMCL_CALL_MEASURE);
        assert_ok(imcl_scratch_image(*state, by_value ? &big : &huge, &image));
        assert_fails(imcl_label(image, image, NULL,
                                &(imcl_label_params){sizeof(imcl_label_params), 0, by_value}),
                     IMCL_ERROR_LIMIT, by_value ? "2^32" : "2^33");
        imcl_image_release(image);
        assert_ok(imcl_call_end(*state, IMCL_OK));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_type_goes_in_and_any_integer_type_comes_out),
        cmocka_unit_test(any_strides_give_the_same_result),
        cmocka_unit_test(a_narrow_image_may_have_any_strides),
        cmocka_unit_test(the_labels_may_replace_the_mask),
        cmocka_unit_test(a_narrow_type_is_an_error_that_spares_the_labels),
        cmocka_unit_test(without_the_count_nothing_is_waited_for),
        cmocka_unit_test(scratch_is_small_and_a_warm_call_builds_and_allocates_nothing),
        cmocka_unit_test(one_piece_has_a_limit),
        cmocka_unit_test(bad_arguments_are_refused_with_their_cause),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
