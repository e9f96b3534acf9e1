#include "reference/convert.h"
#include "support/images.h"
#include "support/regions.h"

#include <float.h>
#include <math.h>

typedef enum filling {
    SCORES,       // from 0 to 1
    ANY_BITS,     // the type's whole range; floats of every size and sign, but finite
    NEARLY_EQUAL, // a large mean and a tiny deviation
    SOME_INFINITE,
    FILLING_COUNT
} filling;

static void store_value(imcl_type type, void *pixels, size_t i, filling kind, uint64_t *seed) {
    const long double share = (long double)random_below(seed, 1 << 30) / (1 << 30);
    const long double specials[] = {INFINITY, -INFINITY, NAN, -NAN, FLT_MAX};
    const uint64_t bits = random_below(seed, UINT32_MAX) << 32 | random_below(seed, UINT32_MAX);
    const size_t bytes = imcl_type_size(type);
    if (kind == ANY_BITS)
        memcpy((char *)pixels + i * bytes, &bits, bytes);
    if (kind == NEARLY_EQUAL)
        reference_store(type, pixels, i, -1024 + (share - 0.5) / 1000);
    else if (kind == SOME_INFINITE && bits % 150 < COUNT(specials))
        reference_store(type, pixels, i, specials[bits % 150]);
    else if (kind != ANY_BITS || !isfinite(reference_load(type, pixels, i)))
        reference_store(type, pixels, i, share);
}

static packed_image draw_values(const imcl_layout *grid, imcl_type type, filling kind) {
    const imcl_layout layout = imcl_layout_like(grid, type, 1);
    void *pixels = zeroed(imcl_layout_bytes(&layout), 1);
    uint64_t seed = kind;
    for (size_t i = 0; i < (size_t)imcl_layout_pixels(grid); i++)
        store_value(type, pixels, i, kind, &seed);
    return (packed_image){layout, pixels};
}

static imcl_statistics *measure(imcl_image *labels, imcl_image *values, unsigned measures) {
    const imcl_statistics_params params = {sizeof params, measures};
    imcl_statistics *statistics = NULL;
    assert_ok(imcl_measure_labels(labels, values, &statistics, &params));
    imcl_image_release(labels);
    imcl_image_release(values);
    return statistics;
}

// Frees the images, and returns the number of labels.
static size_t check(imcl_context *context, packed_image labels, packed_image values,
                    unsigned measures) {
    imcl_statistics *statistics =
        measure(image_of(context, &labels), image_of(context, &values), measures);
    assert_no_fault(reference_statistics_fault(&labels, &values, measures, statistics));
    const size_t count = imcl_statistics_count(statistics);
    imcl_statistics_release(statistics);
    free_packed(&labels);
    free_packed(&values);
    return count;
}

static void a_worked_example_has_every_measure(void **state) {
    imcl_layout grid = imcl_layout_2d(IMCL_I16, 3, 2);
    grid.spacing[0] = 0.5;
    grid.spacing[1] = 3;
    imcl_statistics *statistics = measure(
        image_holding(*state, &grid, (int16_t[]){0, 900, 900, -4, 0, 900}),
        image_holding(*state, &grid, (int16_t[]){50, -1, -1, 7, 50, -10}), IMCL_MEASURE_ALL);
    assert_int_equal(imcl_statistics_count(statistics), 2);
    assert_int_equal(imcl_statistics_at(statistics, 0).label, -4);
    assert_int_equal(imcl_statistics_at(statistics, 2).count, 0);
    const imcl_region region = imcl_statistics_at(statistics, 1);
    assert_true(region.label == 900 && region.count == 3 && region.size == 4.5);
    assert_memory_equal(region.first, ((int64_t[]){1, 0, 0}), sizeof region.first);
    assert_memory_equal(region.last, ((int64_t[]){2, 1, 0}), sizeof region.last);
    assert_true(region.centroid[0] == 5.0 / 3 && region.centroid[1] == 1.0 / 3);
    assert_true(region.sum == -12 && region.mean == -4 && region.min == -10 && region.max == -1);
    assert_true((int64_t)region.exact_sum.low == -12 && region.exact_sum.high == -1);
    assert_true(fabs(region.deviation - sqrt(18)) < 1e-14);
    imcl_statistics_release(statistics);
}

static void values_of_any_type_and_size_need_no_fp64(void **state) {
    skip_unless_sweeping(*state);
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    params.allow_fp64 = false;
    imcl_context *context = context_beside(*state, &params);
    const imcl_layout grid = imcl_layout_2d(IMCL_U32, 332, 290);
    for (imcl_type type = IMCL_U8; type <= IMCL_F64; type++)
        for (filling kind = 0; kind < FILLING_COUNT; kind++)
            for (int i = 0; i < 2 && (type >= IMCL_F32 || kind == ANY_BITS); i++)
                check(context, draw_labels(grid, i ? FULL : PATCHES, false),
                      draw_values(&grid, type, kind), IMCL_MEASURE_ALL);
    imcl_context_release(context);
}

static void labels_of_any_type_may_have_gaps(void **state) {
    skip_unless_sweeping(*state);
    for (imcl_type type = IMCL_U8; type <= IMCL_I64; type++) {
        const imcl_layout grid = imcl_layout_3d(type, 70, 45, 21);
        assert_true(check(*state, draw_labels(grid, PATCHES, true), (packed_image){0},
                          IMCL_MEASURE_ALL) > 100);
    }
}

static void each_measure_comes_alone(void **state) {
    const imcl_layout grid = imcl_layout_2d(IMCL_U32, 332, 290);
    for (unsigned measures = 0; measures < IMCL_MEASURE_ALL; measures = measures ? 2 * measures : 1)
        check(*state, draw_labels(grid, PATCHES, false), draw_values(&grid, IMCL_F32, SCORES),
              measures);
}

static void check_drawings(imcl_context *context, imcl_layout grid, imcl_type type) {
    for (drawing kind = 0; kind < DRAWING_COUNT; kind++)
        check(context, draw_labels(grid, kind, kind % 2), draw_values(&grid, type, ANY_BITS),
              IMCL_MEASURE_ALL);
}

static void any_size_and_number_of_labels_is_right(void **state) {
    static const int64_t sizes[][3] = {{1, 1, 1}, {1, 1, 9001}, {2003, 1, 3}, {3, 67, 31}};
    for (size_t i = 0; i < COUNT(sizes); i++)
        check_drawings(*state, imcl_layout_3d(IMCL_I32, sizes[i][0], sizes[i][1], sizes[i][2]),
                       IMCL_I16);
    check_drawings(*state, imcl_layout_2d(IMCL_U32, 523, 331), IMCL_F32);
}

static void a_gpus_shapes_are_right(void **state) {
    skip_gpu_shapes_on_a_cpu(*state);
    imcl_context *context = shaped_context(*state, IMCL_SHAPES_GPU);
    check_drawings(context, imcl_layout_2d(IMCL_U32, 524, 331), IMCL_F32);
    check_drawings(context, imcl_layout_3d(IMCL_I64, 61, 37, 13), IMCL_I64);
    imcl_context_release(context);
}

static void any_strides_give_the_same_result(void **state) {
    const imcl_layout grid = imcl_layout_3d(IMCL_U16, 70, 45, 21);
    const packed_image labels = draw_labels(grid, PATCHES, false);
    const packed_image values = draw_values(&grid, IMCL_F32, SCORES);
    void *hosts[] = {zeroed(imcl_layout_bytes(&grid), 3), zeroed(imcl_layout_bytes(&grid), 6)};
    uint64_t seed = 2;
    for (int round = 0; round < 10; round++) {
        imcl_image *tangled_labels = tangled_image(*state, labels.layout, hosts[0], &seed);
        imcl_image *tangled_values = tangled_image(*state, values.layout, hosts[1], &seed);
        assert_ok(imcl_image_write(tangled_labels, labels.pixels));
        assert_ok(imcl_image_write(tangled_values, values.pixels));
        imcl_statistics *statistics = measure(tangled_labels, tangled_values, IMCL_MEASURE_ALL);
        assert_no_fault(reference_statistics_fault(&labels, &values, IMCL_MEASURE_ALL, statistics));
        imcl_statistics_release(statistics);
    }
    free_packed(&labels);
    free_packed(&values);
    free(hosts[0]);
    free(hosts[1]);
}

static imcl_image *repeated_row(imcl_context *context, const packed_image *row, int64_t height) {
    imcl_layout layout = imcl_layout_2d(row->layout.type, row->layout.size[0], height);
    layout.stride[1] = 0;
    imcl_image *stored = image_of(context, row), *view = NULL;
    assert_ok(imcl_image_view(stored, &layout, 0, &view));
    imcl_image_release(stored);
    return view;
}

static void a_component_of_100_million_voxels_keeps_its_precision(void **state) {
    const imcl_layout line = imcl_layout_1d(IMCL_U32, 10000);
    const packed_image labels = draw_labels(line, FULL, false);
    const packed_image values = draw_values(&line, IMCL_F32, SCORES);
    const reference_regions row = reference_measure(&labels, &values);
    imcl_statistics *statistics = measure(repeated_row(*state, &labels, 10000),
                                          repeated_row(*state, &values, 10000), IMCL_MEASURE_ALL);
    const imcl_region region = imcl_statistics_at(statistics, 0);
    assert_true(region.count == 100000000 && region.centroid[1] == 4999.5);
    assert_true(fabsl(region.sum / (10000 * row.at->sum) - 1) < 1e-8);
    assert_true(fabsl(region.deviation / sqrtl(row.at->squared_deviations / 10000) - 1) < 1e-8);
    imcl_statistics_release(statistics);
    free(row.at);
    free_packed(&labels);
    free_packed(&values);
}

static void memory_follows_the_number_of_labels(void **state) {
    const imcl_layout line = imcl_layout_1d(IMCL_U64, 3);
    const packed_image labels = {line, (uint64_t[]){UINT64_MAX, 4000000000, 7}};
    imcl_statistics *statistics = measure(image_of(*state, &labels), NULL, IMCL_MEASURE_ALL);
    assert_in_range(imcl_context_usage(*state).scratch_bytes, 1, 20000);
    assert_no_fault(
        reference_statistics_fault(&labels, &(packed_image){0}, IMCL_MEASURE_ALL, statistics));
    imcl_statistics_release(statistics);
}

static void a_prepared_call_builds_nothing_more(void **state) {
    imcl_context *context = context_beside(*state, NULL);
    const packed_image labels = draw_labels(imcl_layout_2d(IMCL_U32, 332, 290), PATCHES, true);
    imcl_call_begin(context, IMCL_CALL_PREPARE);
    imcl_statistics *statistics = measure(image_holding(context, &labels.layout, NULL), NULL, 0);
    assert_ok(imcl_call_end(context, IMCL_OK));
    assert_int_equal(imcl_statistics_count(statistics), 0);
    imcl_statistics_release(statistics);
    const uint64_t programs = imcl_context_usage(context).programs;
    check(context, labels, (packed_image){0}, 0);
    assert_int_equal(imcl_context_usage(context).programs, programs);
    imcl_context_release(context);
}

// The layouts' memory is never touched, since the call is refused first.
static imcl_status try_layouts(imcl_context *context, imcl_layout of_labels, imcl_layout of_values,
                               unsigned measures) {
    static char nothing;
    const imcl_statistics_params params = {sizeof params, measures};
    imcl_image *labels = image_around(context, &of_labels, &nothing);
    imcl_image *values = image_around(context, &of_values, &nothing);
    imcl_statistics *statistics = (imcl_statistics *)&nothing;
    const imcl_status status = imcl_measure_labels(labels, values, &statistics, &params);
    assert_null(statistics);
    imcl_image_release(labels);
    imcl_image_release(values);
    return status;
}

static void bad_arguments_are_refused_with_their_cause(void **state) {
    const imcl_layout grid = imcl_layout_2d(IMCL_U8, 9, 8),
                      line = imcl_layout_1d(IMCL_U8, 4000000001);
    assert_fails(try_layouts(*state, grid, imcl_layout_2d(IMCL_U8, 8, 9), 0), IMCL_ERROR_ARGUMENT,
                 "statistics: values is 8x9, input is 9x8");
    assert_fails(try_layouts(*state, grid, imcl_layout_like(&grid, IMCL_U8, 3), 0),
                 IMCL_ERROR_ARGUMENT, "values has 3 channels");
    assert_fails(try_layouts(*state, imcl_layout_like(&grid, IMCL_F32, 1), grid, 0),
                 IMCL_ERROR_ARGUMENT, "input is f32");
    assert_fails(try_layouts(*state, grid, grid, 32), IMCL_ERROR_ARGUMENT, "0x20");
    assert_fails(try_layouts(*state, line, line, 0), IMCL_ERROR_LIMIT, "4e9");
    assert_fails(imcl_measure_labels(NULL, NULL, NULL, NULL), IMCL_ERROR_ARGUMENT, "is NULL");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_worked_example_has_every_measure),
        cmocka_unit_test(values_of_any_type_and_size_need_no_fp64),
        cmocka_unit_test(labels_of_any_type_may_have_gaps),
        cmocka_unit_test(each_measure_comes_alone),
        cmocka_unit_test(any_size_and_number_of_labels_is_right),
        cmocka_unit_test(a_gpus_shapes_are_right),
        cmocka_unit_test(any_strides_give_the_same_result),
        cmocka_unit_test(a_component_of_100_million_voxels_keeps_its_precision),
        cmocka_unit_test(memory_follows_the_number_of_labels),
        cmocka_unit_test(a_prepared_call_builds_nothing_more),
        cmocka_unit_test(bad_arguments_are_refused_with_their_cause),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
