#include "support/images.h"
#include "support/regions.h"

// Returns the number of labels that stay.
static uint64_t check(imcl_context *context, const packed_image *labels, imcl_type type,
                      const imcl_select_params *params) {
    const imcl_layout layout = imcl_layout_like(&labels->layout, type, 1);
    imcl_image *input = image_of(context, labels);
    const guarded output = make_guarded(context, &layout);
    uint64_t count = 0;
    assert_ok(imcl_select_labels(input, output.image, &count, params));
    assert_no_fault(reference_selection_fault(
        labels, params, &(packed_image){layout, read_guarded(&output)}, count));
    release_guarded(&output);
    imcl_image_release(input);
    return count;
}

static void a_worked_example_drops_and_renumbers(void **state) {
    static const uint8_t labels[] = {5, 5, 5, 0, 90, 90, 0, 7, 0, 8, 8, 0};
    const imcl_layout line = imcl_layout_1d(IMCL_U8, COUNT(labels));
    imcl_image *input = image_holding(*state, &line, labels);
    imcl_image *output = image_holding(*state, &line, NULL);
    imcl_select_params params = IMCL_SELECT_DEFAULTS;
    assert_ok(imcl_select_labels(input, output, NULL, NULL));
    assert_image_holds(output, (uint8_t[]){1, 1, 1, 0, 4, 4, 0, 2, 0, 3, 3, 0});
    params.drop_edge = true;
    params.min_voxels = 2;
    assert_ok(imcl_select_labels(input, output, NULL, &params));
    assert_image_holds(output, (uint8_t[]){0, 0, 0, 0, 2, 2, 0, 0, 0, 1, 1, 0});
    params.keep_largest = 1;
    params.renumber = false;
    assert_ok(imcl_select_labels(input, output, NULL, &params));
    assert_image_holds(output, (uint8_t[]){0, 0, 0, 0, 0, 0, 0, 0, 0, 8, 8, 0});
    imcl_image_release(input);
    imcl_image_release(output);
}

static imcl_select_params random_params(uint64_t *seed) {
    imcl_select_params params = IMCL_SELECT_DEFAULTS;
    params.min_voxels = random_below(seed, 2) * random_below(seed, 9);
    if (random_below(seed, 2))
        params.max_voxels = random_below(seed, 400);
    if (random_below(seed, 2))
        params.keep_largest =
            random_below(seed, 2) ? random_below(seed, 4) : random_below(seed, 3000);
    params.drop_edge = random_below(seed, 2);
    params.renumber = random_below(seed, 2);
    return params;
}

static void check_random_selections(imcl_context *context, imcl_layout grid) {
    uint64_t seed = (uint64_t)grid.size[0], staying = 0;
    for (int round = 0; round < 3 * DRAWING_COUNT; round++) {
        const packed_image labels = draw_labels(grid, (drawing)(round % DRAWING_COUNT), round % 2);
        const imcl_select_params params = random_params(&seed);
        staying += check(context, &labels, grid.type, &params);
        free_packed(&labels);
    }
    assert_true(staying > 100);
}

static void random_selections_are_right(void **state) {
    check_random_selections(*state, imcl_layout_3d(IMCL_I32, 68, 45, 21));
    check_random_selections(*state, imcl_layout_3d(IMCL_U16, 3, 1, 10001));
    check_random_selections(*state, imcl_layout_1d(IMCL_I64, 9001));
}

static void a_gpus_shapes_are_right(void **state) {
    skip_gpu_shapes_on_a_cpu(*state);
    imcl_context *context = shaped_context(*state, IMCL_SHAPES_GPU);
    check_random_selections(context, imcl_layout_2d(IMCL_U32, 332, 290));
    imcl_context_release(context);
}

static void the_output_may_be_narrower_if_the_labels_fit(void **state) {
    const packed_image labels = draw_labels(imcl_layout_2d(IMCL_U32, 332, 290), PATCHES, false);
    imcl_select_params params = IMCL_SELECT_DEFAULTS;
    params.keep_largest = 255;
    assert_int_equal(check(*state, &labels, IMCL_U8, &params), 255);

    const imcl_layout bytes = imcl_layout_like(&labels.layout, IMCL_U8, 1);
    imcl_image *input = image_of(*state, &labels);
    imcl_image *output = image_holding(*state, &bytes, labels.pixels);
    uint64_t count = 0;
    params.keep_largest = 256;
    assert_fails(imcl_select_labels(input, output, &count, &params), IMCL_ERROR_OVERFLOW,
                 "there are 256 labels; output is u8");
    assert_int_equal(count, 256);
    params.renumber = false;
    assert_fails(imcl_select_labels(input, output, NULL, &params), IMCL_ERROR_ARGUMENT,
                 "without renumbering it must be u32");
    assert_image_holds(output, labels.pixels);
    imcl_image_release(input);
    imcl_image_release(output);
    free_packed(&labels);
}

static void the_output_may_replace_or_overlap_the_input(void **state) {
    const packed_image labels = draw_labels(imcl_layout_2d(IMCL_U32, 332, 290), PATCHES, false);
    uint32_t *host = zeroed(imcl_layout_bytes(&labels.layout), 1);
    uint32_t *result = zeroed(imcl_layout_bytes(&labels.layout), 1);
    imcl_select_params params = IMCL_SELECT_DEFAULTS;
    params.min_voxels = 5;
    for (int round = 0; round < 4; round++) {
        imcl_image *input = round < 2 ? image_holding(*state, &labels.layout, NULL)
                                      : image_around(*state, &labels.layout, host);
        imcl_image *output = NULL;
        uint64_t count = 0;
        assert_ok(imcl_image_write(input, labels.pixels));
        assert_ok(round % 2 ? imcl_image_flip(input, 1, &output)
                            : imcl_image_view(input, &labels.layout, 0, &output));
        assert_ok(imcl_select_labels(input, output, &count, &params));
        assert_ok(imcl_image_read(output, result));
        assert_no_fault(reference_selection_fault(&labels, &params,
                                                  &(packed_image){labels.layout, result}, count));
        imcl_image_release(input);
        imcl_image_release(output);
    }
    free(host);
    free(result);
    free_packed(&labels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_worked_example_drops_and_renumbers),
        cmocka_unit_test(random_selections_are_right),
        cmocka_unit_test(a_gpus_shapes_are_right),
        cmocka_unit_test(the_output_may_be_narrower_if_the_labels_fit),
        cmocka_unit_test(the_output_may_replace_or_overlap_the_input),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
