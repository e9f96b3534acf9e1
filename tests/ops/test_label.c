// Labelling over pictures, neighbourhoods and sizes.
#include "support/label.h"

static void a_worked_example_is_numbered_in_raster_order(void **state) {
    // clang-format off
    static const uint8_t classes[] = {0, 1, 0, 2, 2,
                                      1, 0, 0, 0, 3,
                                      1, 1, 0, 3, 3};
    static const uint8_t faces[] =   {0, 1, 0, 2, 2,
                                      3, 0, 0, 0, 2,
                                      3, 3, 0, 2, 2};
    static const uint8_t values[] =  {0, 1, 0, 2, 2,
                                      1, 0, 0, 0, 3,
                                      1, 1, 0, 3, 3};
    // clang-format on
    const imcl_layout grid = imcl_layout_2d(IMCL_U8, 5, 3);
    imcl_image *mask = image_holding(*state, &grid, classes);
    imcl_image *labels = image_holding(*state, &grid, NULL);
    uint64_t count = 0;
    assert_ok(imcl_label(mask, labels, &count, NULL));
    assert_int_equal(count, 3);
    assert_image_holds(labels, faces);
    assert_ok(
        imcl_label(mask, labels, NULL, &(imcl_label_params){sizeof(imcl_label_params), 8, true}));
    assert_image_holds(labels, values);
    imcl_image_release(mask);
    imcl_image_release(labels);
}

static void the_drawings_have_the_counts_that_they_should(void **state) {
    const imcl_layout grid = imcl_layout_2d(IMCL_U8, 1031, 523);
    assert_int_equal(check_label(*state, &grid, SPIRAL, 4, false), 1);
    assert_int_equal(check_label(*state, &grid, COMB, 4, false), 1);
    assert_int_equal(check_label(*state, &grid, CHECKER, 4, false), (1031 * 523 + 1) / 2);
    assert_int_equal(check_label(*state, &grid, CHECKER, 8, false), 1);
    assert_int_equal(check_label(*state, &grid, EMPTY, 4, false), 0);
}

// The sizes span several tiles along each axis.
static void every_neighbourhood_is_right(void **state) {
    for (int by_value = 0; by_value < 2; by_value++) {
        check_every_drawing(*state, imcl_layout_1d(IMCL_U8, 140009), 2, by_value);
        for (int connectivity = 4; connectivity <= 8; connectivity += 4)
            check_every_drawing(*state, imcl_layout_2d(IMCL_U8, 1031, 523), connectivity, by_value);
        for (int i = 0; i < 3; i++)
            check_every_drawing(*state, imcl_layout_3d(IMCL_U8, 292, 37, 35), (int[]){6, 18, 26}[i],
                                by_value);
    }
}

// A slice's last row and the next one's first are alike, but do not touch.
static void stripes_that_repeat_across_slices_stay_apart(void **state) {
    enum { WIDTH = 292, HEIGHT = 37, DEPTH = 2, STRIPES = WIDTH / 2 };
    static uint8_t stripes[DEPTH][HEIGHT][WIDTH];
    static uint32_t wanted[DEPTH][HEIGHT][WIDTH];
    for (int z = 0; z < DEPTH; z++) {
        for (int y = z ? 0 : HEIGHT - 3; y < (z ? 3 : HEIGHT); y++) {
            for (int x = 0; x < WIDTH; x += 2) {
                stripes[z][y][x] = 1;
                wanted[z][y][x] = (uint32_t)(z * STRIPES + x / 2 + 1);
            }
        }
    }
    const imcl_layout grid = imcl_layout_3d(IMCL_U8, WIDTH, HEIGHT, DEPTH);
    imcl_image *mask = image_holding(*state, &grid, stripes), *labels = NULL;
    assert_ok(imcl_image_create_like(mask, IMCL_U32, &labels));
    assert_ok(imcl_label(mask, labels, NULL, NULL));
    assert_image_holds(labels, wanted);
    imcl_image_release(mask);
    imcl_image_release(labels);
}

static void narrow_and_odd_sizes_are_right(void **state) {
    skip_unless_sweeping(*state);
    static const int64_t sizes[][3] = {{1, 1, 1},    {1, 1, 97},   {1, 61, 59},  {67, 1, 61},
                                       {2, 2, 3001}, {3, 3, 997},  {31, 31, 31}, {32, 1500, 2},
                                       {33, 33, 33}, {71, 5, 401}, {5003, 7, 1}};
    for (size_t i = 0; i < COUNT(sizes); i++)
        check_every_drawing(*state, imcl_layout_3d(IMCL_U8, sizes[i][0], sizes[i][1], sizes[i][2]),
                            i % 3 == 2 ? 6 : 26, false);
    check_every_drawing(*state, imcl_layout_2d(IMCL_U8, 45, 2111), 8, true);
    check_every_drawing(*state, imcl_layout_2d(IMCL_U8, 7, 30011), 4, false);
    check_every_drawing(*state, imcl_layout_2d(IMCL_U8, 3, 2111), 8, true);
    check_every_drawing(*state, imcl_layout_3d(IMCL_U8, 5, 130, 101), 18, false);
    check_every_drawing(*state, imcl_layout_3d(IMCL_U8, 5, 40, 33), 26, true);
    check_every_drawing(*state, imcl_layout_3d(IMCL_U8, 2, 5, 7), 6, false);
}

// With tiles of two words, nearly every contact is across a seam.
static void tiny_groups_and_tiles_are_right(void **state) {
    skip_gpu_shapes_on_a_cpu(*state);
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    params.shapes = IMCL_SHAPES_GPU;
    params.max_group_size = 4;
    params.max_local_bytes = 200;
    imcl_context *context = context_beside(*state, &params);
    check_every_drawing(context, imcl_layout_3d(IMCL_U8, 130, 23, 19), 26, false);
    check_every_drawing(context, imcl_layout_3d(IMCL_U8, 130, 23, 19), 18, false);
    imcl_context_release(context);
}

static void random_sizes_are_right(void **state) {
    uint64_t seed = 31;
    for (int round = 0; round < 40; round++) {
        const imcl_layout grid = imcl_layout_3d(IMCL_U8, 257 + (int64_t)random_below(&seed, 200),
                                                33 + (int64_t)random_below(&seed, 20),
                                                17 + (int64_t)random_below(&seed, 20));
        check_label(*state, &grid, (drawing)random_below(&seed, PATCHES + 1),
                    (int[]){6, 18, 26}[round % 3], false);
    }
}

static uint64_t launches_for(imcl_context *context, drawing kind) {
    const imcl_layout grid = imcl_layout_2d(IMCL_U8, 1031, 523);
    imcl_profile *profile = NULL;
    uint64_t launches = 0;
    check_label(context, &grid, kind, 4, false);
    assert_ok(imcl_profile_take(context, &profile));
    for (size_t i = 0; i < imcl_profile_count(profile); i++)
        launches += imcl_profile_at(profile, i)->launches;
    imcl_profile_release(profile);
    return launches;
}

static void every_picture_takes_four_launches(void **state) {
    (void)state;
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    params.profile = true;
    imcl_context *context = NULL;
    assert_ok(imcl_context_create(&params, &context));
    for (drawing kind = 0; kind < DRAWING_COUNT; kind++)
        assert_int_equal(launches_for(context, kind), 4);
    imcl_context_release(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_worked_example_is_numbered_in_raster_order),
        cmocka_unit_test(the_drawings_have_the_counts_that_they_should),
        cmocka_unit_test(every_neighbourhood_is_right),
        cmocka_unit_test(stripes_that_repeat_across_slices_stay_apart),
        cmocka_unit_test(narrow_and_odd_sizes_are_right),
        cmocka_unit_test(tiny_groups_and_tiles_are_right),
        cmocka_unit_test(random_sizes_are_right),
        cmocka_unit_test(every_picture_takes_four_launches),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
