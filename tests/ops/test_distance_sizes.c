// The distance transform on both sides of each size at which its plan changes, and at the extremes.
#include "ops/distance/plan.h"
#include "support/distance.h"

#include <math.h>

static void check_size(imcl_context *context, imcl_layout grid, bool has_options) {
    static const pattern patterns[] = {BOXES, FEW_ZEROS, FAR_CORNER};
    for (size_t i = 0; i < COUNT(patterns); i++)
        check_distance(context,
                       &(distance_case){grid, patterns[i], (uint64_t)grid.size[1],
                                        .is_signed = has_options, .has_nearest = has_options});
}

enum { CHOICES = 15 };

static void choices_for(const imcl_context *context, const imcl_layout *grid,
                        int choices[CHOICES]) {
    imcl_distance_plan plan;
    assert_ok(imcl_distance_make_plan(grid, IMCL_F32, &plan));
    int *next = memset(choices, 0, CHOICES * sizeof *choices);
    *next++ = plan.axes[0];
    *next++ = plan.axes[1];
    *next++ = (int)plan.cost;
    *next++ = imcl_distance_make_linking(context, plan.size[0]).team;
    *next++ = imcl_distance_make_linking(context, plan.size[0]).pieces;
    for (int pass = 1; pass <= plan.last_pass; pass++) {
        const imcl_distance_tiling tiling = imcl_distance_make_tiling(context, &plan, pass, false);
        *next++ = tiling.across;
        *next++ = tiling.lines;
        *next++ = tiling.segment;
        *next++ = tiling.is_local;
        *next++ = tiling.holds_steps;
    }
}

// Grows one axis from 1 to `end`, and tests around each change. It returns how many there were.
static int check_changes(imcl_context *context, imcl_layout grid, int axis, int64_t end) {
    int before[CHOICES], now[CHOICES], changes = 0;
    imcl_layout smaller = grid;
    for (grid.size[axis] = 1; grid.size[axis] <= end; grid.size[axis]++) {
        grid = imcl_layout_like(&grid, IMCL_U8, 1);
        choices_for(context, &grid, now);
        if (grid.size[axis] > 1 && memcmp(before, now, sizeof now) != 0) {
            check_size(context, smaller, false);
            check_size(context, grid, false);
            changes++;
        }
        memcpy(before, now, sizeof now);
        smaller = grid;
    }
    return changes;
}

static void both_sides_of_each_change_of_plan_are_right(void **state) {
    skip_gpu_shapes_on_a_cpu(*state);
    imcl_context *context = shaped_context(*state, IMCL_SHAPES_GPU);
    assert_true(check_changes(context, imcl_layout_2d(IMCL_U8, 1, 20), 0, 140000) >= 10);
    assert_true(check_changes(context, imcl_layout_2d(IMCL_U8, 300, 1), 1, 1300) >= 6);
    assert_true(check_changes(context, imcl_layout_3d(IMCL_U8, 40, 20, 1), 2, 1300) >= 6);
    assert_true(check_changes(context, imcl_layout_3d(IMCL_U8, 1, 1200, 3), 0, 9000) >= 8);
    imcl_context_release(context);
}

// With little local memory, short lines take the narrow and the global tiles of very long ones.
static void lines_too_long_for_local_memory_are_right(void **state) {
    skip_gpu_shapes_on_a_cpu(*state);
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    params.shapes = IMCL_SHAPES_GPU;
    params.max_local_bytes = 2048;
    imcl_context *context = context_beside(*state, &params);
    assert_true(check_changes(context, imcl_layout_3d(IMCL_U8, 33, 20, 1), 2, 600) >= 6);
    imcl_layout grid = imcl_layout_2d(IMCL_U8, 2500, 1100);
    check_size(context, grid, false);
    grid.spacing[0] = 1.3;
    check_size(context, grid, true);
    imcl_context_release(context);
}

// These rows are the lines of a pass, and start at each place within a vector.
static void rows_of_any_alignment_are_right(void **state) {
    const imcl_layout grid = imcl_layout_2d(IMCL_U8, 53, 1301);
    check_distance(*state,
                   &(distance_case){grid, BOXES, 1, .is_signed = true, .has_nearest = true});
    if (runs_sweeps(*state))
        check_distance(*state, &(distance_case){imcl_layout_3d(IMCL_U8, 23, 5, 1301), BOXES, 2,
                                                .is_signed = true, .has_nearest = true});
}

static void work_that_takes_several_launches_is_right(void **state) {
    // Rows of the most pieces; then more tiles than scratch memory holds at once.
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    params.max_group_size = 2;
    params.max_local_bytes = 100;
    imcl_context *context = context_beside(*state, &params);
    check_size(context, imcl_layout_2d(IMCL_U8, 600000, 3), false);
    check_size(context, imcl_layout_3d(IMCL_U8, 100, 90, 80), false);
    imcl_context_release(context);
}

static void check_steps(imcl_context *context, distance_case spec, bool holds_steps) {
    imcl_distance_plan plan;
    assert_ok(imcl_distance_make_plan(&spec.grid, IMCL_F32, &plan));
    assert_int_equal(imcl_distance_make_tiling(context, &plan, 1, spec.has_nearest).holds_steps,
                     holds_steps);
    for (spec.pattern = 0; spec.pattern < PATTERN_COUNT; spec.pattern++)
        check_distance(context, &spec);
}

static void a_tile_of_steps_is_exact_up_to_the_most_that_it_holds(void **state) {
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    params.max_local_bytes = 100;
    imcl_context *context = context_beside(*state, &params);
    check_steps(context, (distance_case){imcl_layout_2d(IMCL_U8, 46323, 9), .seed = 1}, true);
    if (runs_sweeps(*state)) {
        distance_case spec = {imcl_layout_2d(IMCL_U8, 65534, 9), .has_nearest = true};
        check_steps(context, spec, true);
        spec.grid = imcl_layout_2d(IMCL_U8, 65535, 9);
        check_steps(context, spec, false);
        spec = (distance_case){imcl_layout_2d(IMCL_U8, 65534, 9), .per_label = true};
        spec.grid.spacing[0] = 1.3;
        check_steps(context, spec, true);
    }
    imcl_context_release(context);
}

// The segment decides near ties, and a slab takes pass y from the carry, in another tile.
static void float_costs_have_the_same_segment_in_a_slab(void **state) {
    imcl_context *context = shaped_context(*state, IMCL_SHAPES_GPU);
    for (int64_t length = 1200; length < 20000; length += 50) {
        imcl_layout grid = imcl_layout_2d(IMCL_U8, length, 20000);
        grid.spacing[0] = 1.3;
        imcl_distance_plan whole;
        assert_ok(imcl_distance_make_plan(&grid, IMCL_F32, &whole));
        const imcl_distance_plan slab =
            imcl_distance_plan_slab(&whole, (const int64_t[]){length, 100, 1}, 1);
        assert_int_equal(imcl_distance_make_tiling(context, &slab, 2, false).segment,
                         imcl_distance_make_tiling(context, &whole, 1, false).segment);
    }
    imcl_context_release(context);
}

static imcl_type cost_for(imcl_layout grid) {
    imcl_distance_plan plan;
    assert_ok(imcl_distance_make_plan(&grid, IMCL_F32, &plan));
    return plan.cost;
}

static void both_encoding_widths_are_exact(void **state) {
    skip_unless_sweeping(*state);
    const imcl_layout narrow = imcl_layout_3d(IMCL_U8, 46323, 5, 3);
    const imcl_layout wide = imcl_layout_3d(IMCL_U8, 46324, 5, 3);
    assert_int_equal(cost_for(narrow), IMCL_U32);
    assert_int_equal(cost_for(wide), IMCL_U64);
    const bool is_f64 = imcl_context_device(*state)->has_fp64;
    const imcl_layout grids[] = {narrow, wide, imcl_layout_3d(IMCL_U8, 70000, 5, 3)};
    for (size_t i = 0; i < COUNT(grids); i++) {
        check_size(*state, grids[i], false);
        check_distance(*state, &(distance_case){grids[i], FAR_CORNER, .squared = true,
                                                .is_f64 = is_f64, .has_nearest = true});
    }
}

static void sizes_that_break_other_libraries_are_right(void **state) {
    skip_unless_sweeping(*state);
    static const int64_t sizes[][3] = {
        {1, 1, 1},     {1, 7, 1},       {1, 1, 50},      {50, 1, 50},     {1, 50, 50},
        {1025, 40, 3}, {40, 1025, 3},   {40, 3, 1025},   {4097, 4097, 1}, {3, 46342, 2},
        {2, 2, 46342}, {1048576, 1, 1}, {1049601, 1, 1}, {2, 1048577, 1}, {3, 2, 1048576}};
    for (size_t i = 0; i < COUNT(sizes); i++)
        check_size(*state, imcl_layout_3d(IMCL_U8, sizes[i][0], sizes[i][1], sizes[i][2]), false);
    check_size(*state, imcl_layout_3d(IMCL_U8, 36, 20, 1200), true);
    check_size(*state, imcl_layout_3d(IMCL_U8, 1, 1, 1), true);
    check_size(*state, imcl_layout_2d(IMCL_U8, 400000, 3), true);
}

enum { SITES = 5 };

static void check_row(imcl_image *distances, int64_t sites[SITES][3], int64_t y, int64_t z) {
    const int64_t width = imcl_image_layout(distances)->size[0];
    float *row = zeroed((size_t)width, sizeof *row);
    imcl_image *view = NULL;
    assert_ok(imcl_image_crop(distances, (int64_t[]){0, y, z}, (int64_t[]){width, 1, 1}, &view));
    assert_ok(imcl_image_read(view, row));
    for (int64_t x = 0; x < width; x++) {
        double least = INFINITY;
        for (int i = 0; i < SITES; i++)
            least = fmin(least, hypot(hypot((double)(x - sites[i][0]), (double)(y - sites[i][1])),
                                      (double)(z - sites[i][2])));
        assert_true(fabs(row[x] - least) <= 2.4e-7 * least);
    }
    imcl_image_release(view);
    free(row);
}

static void check_huge(imcl_context *context, imcl_layout grid) {
    const int64_t *size = grid.size;
    const size_t count = imcl_layout_bytes(&grid);
    assert_true(count > (size_t)1 << 31);
    uint8_t *pixels = memset(zeroed(count, 1), 1, count);
    int64_t sites[SITES][3];
    uint64_t seed = 5;
    for (int i = 0; i < SITES; i++) {
        for (int axis = 0; axis < 3; axis++)
            sites[i][axis] =
                size[axis] - 1 - (i ? (int64_t)random_below(&seed, (uint64_t)size[axis]) : 0);
        pixels[sites[i][0] + size[0] * (sites[i][1] + size[1] * sites[i][2])] = 0;
    }
    imcl_image *mask = image_holding(context, &grid, pixels), *distances = NULL;
    free(pixels);
    assert_ok(imcl_image_create_like(mask, IMCL_F32, &distances));
    assert_ok(imcl_distance(mask, distances, NULL, NULL));
    for (int64_t step = 0; step <= 100; step++)
        check_row(distances, sites, (size[1] - 1) * step / 100, (size[2] - 1) * step / 100);
    imcl_image_release(mask);
    imcl_image_release(distances);
}

static void more_than_2_to_the_31_voxels_work(void **state) {
    skip_without_a_large_gpu(*state);
    check_huge(*state, imcl_layout_3d(IMCL_U8, 2101, 1030, 1001));
    check_huge(*state, imcl_layout_3d(IMCL_U8, 1630, 1620, 1640)); // past 2^32 too
    check_huge(*state, imcl_layout_2d(IMCL_U8, 46400, 46500));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_sides_of_each_change_of_plan_are_right),
        cmocka_unit_test(lines_too_long_for_local_memory_are_right),
        cmocka_unit_test(rows_of_any_alignment_are_right),
        cmocka_unit_test(work_that_takes_several_launches_is_right),
        cmocka_unit_test(a_tile_of_steps_is_exact_up_to_the_most_that_it_holds),
        cmocka_unit_test(float_costs_have_the_same_segment_in_a_slab),
        cmocka_unit_test(both_encoding_widths_are_exact),
        cmocka_unit_test(sizes_that_break_other_libraries_are_right),
        cmocka_unit_test(more_than_2_to_the_31_voxels_work),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
