// The distance transform's results, for each option and for seeded random pictures and sizes.
#include "support/distance.h"

#include <math.h>

static imcl_layout spaced(imcl_layout grid, double x, double y, double z) {
    memcpy(grid.spacing, (double[]){x, y, z}, sizeof grid.spacing);
    return grid;
}

static void the_quick_reference_agrees_with_the_definition(void **state) {
    (void)state;
    enum { VOXELS = 9 * 8 * 5 };
    for (unsigned round = 0; round < 16 * PATTERN_COUNT; round++) {
        const unsigned options = round / PATTERN_COUNT;
        const distance_case spec = {
            spaced(imcl_layout_3d(IMCL_U8, 9, 8, 5), 1, options & 4 ? 0.3 : 1, options & 4 ? 7 : 1),
            .pattern = round % PATTERN_COUNT, .seed = round};
        const imcl_distance_params params = {sizeof params, options % 2 && options < 8, false,
                                             options & 2, options & 8};
        uint8_t *mask = draw_mask(&spec);
        double slow[VOXELS], quick[VOXELS];
        reference_distance_by_pairs(&spec.grid, mask, &params, slow);
        assert_true(reference_distance_by_lines(&spec.grid, mask, &params, quick));
        for (int i = 0; i < VOXELS; i++)
            assert_true(slow[i] == quick[i] || fabs(slow[i] - quick[i]) < 1e-12);
        free(mask);
    }
}

static void the_judge_notices_a_wrong_distance_or_site(void **state) {
    (void)state;
    const imcl_layout grid = imcl_layout_1d(IMCL_U8, 4);
    const imcl_distance_params params = IMCL_DISTANCE_DEFAULTS;
    const uint8_t mask[] = {0, 1, 1, 0};
    const double squares[] = {0, 1, 1, 0};
    const struct {
        float distances[4];
        int32_t nearest[4];
        int64_t wrong;
    } cases[] = {{{0, 1, 1, 0}, {0, 0, 3, 3}, -1},  {{0, 1.000001F, 1, 0}, {0, 0, 3, 3}, 1},
                 {{0, 1, NAN, 0}, {0, 0, 3, 3}, 2}, {{0, 1, 1, 0}, {0, 2, 3, 3}, 1},
                 {{0, 1, 1, 0}, {0, 0, 0, 3}, 2},   {{0, 1, 1, 0}, {0, 0, 3, -1}, 3}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const distance_result result = {IMCL_F32, cases[i].distances, cases[i].nearest};
        assert_int_equal(reference_distance_first_error(&grid, mask, &params, squares, &result),
                         cases[i].wrong);
    }
}

static void check_patterns(imcl_context *context, distance_case spec) {
    spec.is_f64 = spec.is_f64 && imcl_context_device(context)->has_fp64;
    for (spec.pattern = 0; spec.pattern < PATTERN_COUNT; spec.pattern++, spec.seed++)
        check_distance(context, &spec);
}

static void labels_are_each_others_background(void **state) {
    const imcl_layout cube = imcl_layout_3d(IMCL_U8, 75, 37, 41);
    check_patterns(*state, (distance_case){cube, .per_label = true});
    if (!runs_sweeps(*state))
        return;
    const imcl_layout grids[] = {spaced(cube, 0.7, 0.7, 2.5), imcl_layout_2d(IMCL_U8, 150, 133),
                                 imcl_layout_1d(IMCL_U8, 999), imcl_layout_3d(IMCL_U8, 5, 3, 1300)};
    for (size_t i = 0; i < COUNT(grids); i++)
        check_patterns(*state, (distance_case){grids[i], .squared = i == 1, .is_signed = i < 2,
                                               .per_label = true});
}

static void float_labels_have_one_zero_and_may_be_overwritten(void **state) {
    float pixels[] = {0, -0.0F, 0, 2, 2, 2, 2, 2.5F, NAN, NAN};
    const float wanted[] = {3, 2, 1, -1, -2, -2, -1, -1, -1, -2};
    const imcl_layout line = imcl_layout_1d(IMCL_F32, COUNT(pixels));
    imcl_distance_params params = {sizeof params, .is_signed = true, .per_label = true};
    imcl_image *image = image_around(*state, &line, pixels);
    assert_ok(imcl_distance(image, image, NULL, &params));
    assert_memory_equal(pixels, wanted, sizeof wanted);
    params.invert = true;
    assert_fails(imcl_distance(image, image, NULL, &params), IMCL_ERROR_ARGUMENT, "invert");
    imcl_image_release(image);
}

static void each_option_works_on_each_pattern(void **state) {
    const imcl_layout cube = imcl_layout_3d(IMCL_U8, 45, 37, 41);
    const imcl_layout slices = spaced(cube, 0.7, 0.7, 2.5), fine = spaced(cube, 0.3, 0.3, 0.3);
    const imcl_layout plane = imcl_layout_2d(IMCL_U8, 150, 133),
                      line = imcl_layout_1d(IMCL_U8, 999);
    const distance_case cases[] = {
        {.grid = cube},
        {cube, .invert = true, .squared = true},
        {cube, .is_signed = true, .has_nearest = true},
        {cube, .is_signed = true, .invert = true, .squared = true, .is_f64 = true},
        {cube, .is_signed = true, .has_nearest = true, .skips_distances = true},
        {.grid = fine},
        {fine, .is_f64 = true},
        {.grid = slices},
        {slices, .is_signed = true, .has_nearest = true},
        {slices, .squared = true, .is_f64 = true},
        {plane, .is_signed = true},
        {spaced(plane, 3, 1, 1), .has_nearest = true},
        {line, .has_nearest = true},
        {line, .is_signed = true, .has_nearest = true},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        check_patterns(*state, cases[i]);
}

static void random_sizes_and_spacings_are_right(void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 60; round++) {
        distance_case spec = {imcl_layout_3d(IMCL_U8, 1, 1, 1), .seed = seed,
                              .pattern = (pattern)(round / 2 % PATTERN_COUNT)};
        for (int axis = 0; axis < 3; axis++) {
            spec.grid.size[axis] = 64 + (int64_t)random_below(&seed, 64);
            if (round % 2) // from 1e-4 to 1e4
                spec.grid.spacing[axis] = pow(10, (double)random_below(&seed, 800) / 100 - 4);
        }
        spec.grid = imcl_layout_like(&spec.grid, IMCL_U8, 1);
        check_distance(*state, &spec);
    }
}

static void long_weighted_lines_keep_their_accuracy(void **state) {
    const imcl_layout plane = imcl_layout_2d(IMCL_U8, 1500, 1100);
    check_patterns(*state, (distance_case){.grid = spaced(plane, 1, 1.0001, 1)});
    check_distance(*state, &(distance_case){spaced(plane, 1e9, 1, 1), .pattern = FEW_ZEROS});
}

// By trying every pair: of the nearest sites, the one of lowest z, then y, then x.
static uint64_t hash_of_first_sites(const distance_case *spec) {
    const int64_t *size = spec->grid.size, count = imcl_layout_pixels(&spec->grid);
    uint8_t *mask = draw_mask(spec);
    uint64_t hash = 0;
    for (int64_t voxel = 0; voxel < count; voxel++) {
        int64_t least = INT64_MAX, best = 0;
        for (int64_t site = 0; site < count; site++) {
            if (mask[site])
                continue;
            int64_t square = 0;
            for (int64_t axis = 0, a = voxel, b = site; axis < 3;
                 a /= size[axis], b /= size[axis++])
                square += (a % size[axis] - b % size[axis]) * (a % size[axis] - b % size[axis]);
            best = square < least ? site : best;
            least = square < least ? square : least;
        }
        for (int axis = 0; axis < 3; best /= size[axis++])
            hash = hash * 1000003 + (uint64_t)(best % size[axis]);
    }
    free(mask);
    return hash;
}

static void ties_break_alike_under_any_limits(void **state) {
    skip_unless_sweeping(*state);
    const distance_case spec = {imcl_layout_3d(IMCL_U8, 33, 49, 9), .pattern = LATTICE,
                                .has_nearest = true};
    const uint64_t wanted = hash_of_first_sites(&spec);
    const struct {
        imcl_shapes shapes;
        size_t group, local_bytes;
    } limits[] = {{IMCL_SHAPES_CPU, 256, 32768},
                  {IMCL_SHAPES_GPU, 256, 32768},
                  {IMCL_SHAPES_GPU, 64, 1024},
                  {IMCL_SHAPES_GPU, 8, 100}};
    for (size_t i = 0; i < COUNT(limits); i++) {
        imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
        params.shapes = limits[i].shapes;
        params.max_group_size = limits[i].group;
        params.max_local_bytes = limits[i].local_bytes;
        params.allow_fp64 = false;
        imcl_context *context = context_beside(*state, &params);
        assert_int_equal(check_distance(context, &spec), wanted);
        imcl_context_release(context);
    }
}

static void whole_distances_are_exact(void **state) {
    enum { LENGTH = 5000 };
    const distance_case spec = {imcl_layout_1d(IMCL_U8, LENGTH), .pattern = FAR_CORNER, .seed = 1};
    uint8_t *pixels = draw_mask(&spec);
    float wanted[LENGTH];
    for (int x = 0; x < LENGTH; x++)
        wanted[x] = (float)x;
    imcl_image *mask = image_around(*state, &spec.grid, pixels), *distances = NULL;
    assert_ok(imcl_image_create_like(mask, IMCL_F32, &distances));
    assert_ok(imcl_distance(mask, distances, NULL, NULL));
    assert_image_holds(distances, wanted);
    imcl_image_release(mask);
    imcl_image_release(distances);
    free(pixels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_quick_reference_agrees_with_the_definition),
        cmocka_unit_test(the_judge_notices_a_wrong_distance_or_site),
        cmocka_unit_test(labels_are_each_others_background),
        cmocka_unit_test(float_labels_have_one_zero_and_may_be_overwritten),
        cmocka_unit_test(each_option_works_on_each_pattern),
        cmocka_unit_test(random_sizes_and_spacings_are_right),
        cmocka_unit_test(long_weighted_lines_keep_their_accuracy),
        cmocka_unit_test(ties_break_alike_under_any_limits),
        cmocka_unit_test(whole_distances_are_exact),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
