#include "reference/convert.h"
#include "reference/regions.h"
#include "support/images.h"
#include "support/label.h"

static void check_outlines(imcl_context *context, imcl_layout grid, drawing kind, imcl_type type,
                           uint64_t *seed) {
    uint8_t *classes = draw_classes(&grid, kind, *seed);
    const imcl_layout layout = imcl_layout_like(&grid, type, 1);
    const long double labels[] = {0, 200, type == IMCL_U8 ? 3 : -0x1p40L, 7};
    void *pixels = zeroed(imcl_layout_bytes(&layout), 1);
    void *host =
        zeroed(4 * (size_t)((grid.size[0] + 1) * (grid.size[1] + 1)), imcl_type_size(type));
    for (size_t i = 0; i < imcl_layout_bytes(&grid); i++)
        reference_store(type, pixels, i, labels[classes[i]]);
    imcl_image *image = tangled_image(context, layout, host, seed);
    imcl_outlines *outlines = NULL;
    assert_ok(imcl_image_write(image, pixels));
    assert_ok(imcl_find_outlines(image, &outlines));
    const char *fault = reference_outlines_fault(&(packed_image){layout, pixels}, outlines);
    if (fault)
        fail_msg("%s is wrong in drawing %d", fault, kind);
    assert_int_equal(imcl_outlines_at(outlines, imcl_outlines_count(outlines)).count, 0);
    imcl_outlines_release(outlines);
    imcl_image_release(image);
    free(classes);
    free(pixels);
    free(host);
}

static void every_drawing_is_outlined(void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 3 * DRAWING_COUNT; round++)
        check_outlines(*state, imcl_layout_2d(IMCL_U8, 129 + (int64_t)random_below(&seed, 32), 90),
                       (drawing)(round % DRAWING_COUNT), IMCL_U8, &seed);
}

static void wide_labels_and_thin_images_are_outlined(void **state) {
    skip_unless_sweeping(*state);
    const imcl_layout grids[] = {imcl_layout_1d(IMCL_U8, 1), imcl_layout_2d(IMCL_U8, 1, 300),
                                 imcl_layout_2d(IMCL_U8, 700, 500)};
    uint64_t seed = 2;
    for (size_t i = 0; i < COUNT(grids); i++)
        for (int kind = 0; kind < DRAWING_COUNT; kind++)
            check_outlines(*state, grids[i], (drawing)kind, IMCL_I64, &seed);
}

static void a_hole_that_touches_the_outside_at_a_corner_is_a_ring_of_its_own(void **state) {
    uint8_t pixels[3][3] = {{5, 5, 5}, {5, 0, 5}, {5, 5, 0}};
    const imcl_point outer[] = {{3, 0}, {3, 2}, {2, 2}, {2, 3}, {0, 3}, {0, 0}};
    const imcl_point hole[] = {{1, 1}, {1, 2}, {2, 2}, {2, 1}};
    const imcl_layout grid = imcl_layout_2d(IMCL_U8, 3, 3);
    imcl_image *image = image_around(*state, &grid, pixels);
    imcl_outlines *outlines = NULL;
    assert_ok(imcl_find_outlines(image, &outlines));
    assert_int_equal(imcl_outlines_count(outlines), 2);
    assert_memory_equal(imcl_outlines_at(outlines, 0).points, outer, sizeof outer);
    assert_memory_equal(imcl_outlines_at(outlines, 1).points, hole, sizeof hole);
    pixels[0][0] = 0;
    assert_non_null(reference_outlines_fault(&(packed_image){grid, pixels}, outlines));
    imcl_outlines_release(outlines);
    imcl_image_release(image);
}

static void bad_arguments_are_named(void **state) {
    const imcl_layout layouts[] = {imcl_layout_3d(IMCL_U8, 3, 3, 2),
                                   imcl_layout_2d(IMCL_F32, 3, 3)};
    for (size_t i = 0; i < COUNT(layouts); i++) {
        imcl_image *image = image_holding(*state, &layouts[i], NULL);
        imcl_outlines *outlines = NULL;
        assert_fails(imcl_find_outlines(image, &outlines), IMCL_ERROR_ARGUMENT,
                     i ? "integer" : "one 2D slice");
        assert_null(outlines);
        imcl_image_release(image);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_drawing_is_outlined),
        cmocka_unit_test(wide_labels_and_thin_images_are_outlined),
        cmocka_unit_test(a_hole_that_touches_the_outside_at_a_corner_is_a_ring_of_its_own),
        cmocka_unit_test(bad_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
