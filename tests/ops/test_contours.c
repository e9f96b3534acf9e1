#include "support/images.h"
#include "support/regions.h"

// Releases the labels.
static imcl_contours *find(imcl_image *labels, imcl_contour_kind kind) {
    const imcl_contours_params params = {sizeof params, kind};
    imcl_contours *contours = NULL;
    assert_ok(imcl_find_contours(labels, &contours, &params));
    imcl_image_release(labels);
    return contours;
}

static void a_rectangle_has_four_corners(void **state) {
    uint8_t pixels[5][6] = {{0}};
    for (int y = 1; y < 5; y++)
        memset(&pixels[y][1], 9, 5);
    const imcl_layout grid = imcl_layout_2d(IMCL_U8, 6, 5);
    imcl_contours *corners = find(image_holding(*state, &grid, pixels), IMCL_CONTOUR_CORNERS);
    imcl_contours *boundary = find(image_holding(*state, &grid, pixels), IMCL_CONTOUR_BOUNDARY);
    const imcl_contour contour = imcl_contours_at(corners, 0);
    static const imcl_point wanted[] = {{1, 1}, {5, 1}, {1, 4}, {5, 4}};
    assert_true(imcl_contours_count(corners) == 1 && contour.label == 9 && contour.count == 4);
    assert_memory_equal(contour.points, wanted, sizeof wanted);
    assert_int_equal(imcl_contours_at(corners, 1).count, 0);
    assert_int_equal(imcl_contours_at(boundary, 0).count, 14);
    imcl_contours_release(corners);
    imcl_contours_release(boundary);
}

static void check_drawings(imcl_context *context, imcl_layout grid, imcl_contour_kind kind) {
    void *host = zeroed(imcl_layout_bytes(&grid), 16);
    uint64_t seed = 6;
    for (drawing picture = 0; picture < DRAWING_COUNT; picture++) {
        const packed_image labels = draw_labels(grid, picture, picture % 2);
        imcl_image *image = tangled_image(context, grid, host, &seed);
        assert_ok(imcl_image_write(image, labels.pixels));
        imcl_contours *contours = find(image, kind);
        assert_no_fault(reference_contours_fault(&labels, kind, contours));
        imcl_contours_release(contours);
        free_packed(&labels);
    }
    free(host);
}

static void any_picture_type_size_and_strides_are_right(void **state) {
    static const int64_t sizes[][2] = {{1, 1}, {1, 97}, {97, 1}, {31, 33}, {523, 331}};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        const imcl_layout grid = imcl_layout_2d(IMCL_U32, sizes[i][0], sizes[i][1]);
        check_drawings(*state, grid, IMCL_CONTOUR_CORNERS);
        check_drawings(*state, grid, IMCL_CONTOUR_BOUNDARY);
    }
    static const imcl_type types[] = {IMCL_I8, IMCL_U16, IMCL_I32, IMCL_U64, IMCL_I64};
    for (size_t i = 0; i < COUNT(types); i++)
        check_drawings(*state, imcl_layout_2d(types[i], 101, 67), i % 2);
}

static void dense_rows_of_any_width_are_right(void **state) {
    static const int64_t widths[] = {47, 48, 49, 63, 523};
    for (size_t i = 0; i < COUNT(widths) * DRAWING_COUNT; i++) {
        const imcl_contour_kind kind = i % 2;
        const imcl_layout grid =
            imcl_layout_2d(kind ? IMCL_U32 : IMCL_I8, widths[i / DRAWING_COUNT], 19);
        const packed_image labels = draw_labels(grid, i % DRAWING_COUNT, i % 3 == 0);
        imcl_contours *contours = find(image_holding(*state, &grid, labels.pixels), kind);
        assert_no_fault(reference_contours_fault(&labels, kind, contours));
        imcl_contours_release(contours);
        free_packed(&labels);
    }
}

static void a_gpus_shapes_are_right(void **state) {
    skip_gpu_shapes_on_a_cpu(*state);
    imcl_context *context = shaped_context(*state, IMCL_SHAPES_GPU);
    check_drawings(context, imcl_layout_2d(IMCL_U32, 523, 331), IMCL_CONTOUR_BOUNDARY);
    imcl_context_release(context);
}

static imcl_status try_layout(imcl_context *context, imcl_layout layout, imcl_contour_kind kind) {
    static char nothing;
    const imcl_contours_params params = {sizeof params, kind};
    imcl_image *labels = image_around(context, &layout, &nothing);
    imcl_contours *contours = NULL;
    const imcl_status status = imcl_find_contours(labels, &contours, &params);
    imcl_image_release(labels);
    return status;
}

static void bad_arguments_are_refused_with_their_cause(void **state) {
    assert_fails(try_layout(*state, imcl_layout_3d(IMCL_U8, 4, 3, 2), 0), IMCL_ERROR_ARGUMENT,
                 "contours: input is 4x3x2; it must be one 2D slice");
    assert_fails(try_layout(*state, imcl_layout_2d(IMCL_F32, 4, 3), 0), IMCL_ERROR_ARGUMENT, "f32");
    assert_fails(try_layout(*state, imcl_layout_2d(IMCL_U8, 4, 3), 2), IMCL_ERROR_ARGUMENT,
                 "kind is 2");
    assert_fails(try_layout(*state, imcl_layout_2d(IMCL_U8, 65536, 65536), 0), IMCL_ERROR_LIMIT,
                 "4e9");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rectangle_has_four_corners),
        cmocka_unit_test(any_picture_type_size_and_strides_are_right),
        cmocka_unit_test(dense_rows_of_any_width_are_right),
        cmocka_unit_test(a_gpus_shapes_are_right),
        cmocka_unit_test(bad_arguments_are_refused_with_their_cause),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
