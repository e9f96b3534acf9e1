// Each operation gives in slabs what it gives in one piece.
#include "support/distance.h"
#include "support/gaussian.h"
#include "support/regions.h"
#include "support/slabs.h"
#include "support/table.h"

#include <math.h>

enum { LIMIT = 1 << 20 };

static progress_log progress;

typedef struct contexts {
    imcl_context *roomy, *limited;
} contexts;

static void check_distance_slabs(const contexts *both, distance_case spec, int least_slabs) {
    const imcl_distance_params params = {sizeof params, spec.invert, spec.squared, spec.is_signed,
                                         spec.per_label};
    uint8_t *voxels = spec.per_label ? draw_classes(&spec.grid, PATCHES, 1) : draw_mask(&spec);
    host_image distances[2], nearest[2];
    for (int i = 0; i < 2; i++) {
        imcl_context *context = i ? both->limited : both->roomy;
        imcl_image *mask = image_around(context, &spec.grid, voxels);
        distances[i] = host_image_of(context, imcl_layout_like(&spec.grid, IMCL_F32, 1), NULL);
        nearest[i] =
            host_image_of(context, imcl_layout_like(&spec.grid, IMCL_I32, spec.grid.axes), NULL);
        assert_ok(imcl_distance(mask, spec.skips_distances ? NULL : distances[i].image,
                                spec.has_nearest ? nearest[i].image : NULL, &params));
        imcl_image_release(mask);
    }
    assert_took_slabs(&progress, least_slabs);
    assert_true(!memcmp(distances[0].pixels, distances[1].pixels, distances[0].bytes));
    assert_true(!memcmp(nearest[0].pixels, nearest[1].pixels, nearest[0].bytes));
    for (int i = 0; i < 2; i++) {
        release_host_image(&distances[i]);
        release_host_image(&nearest[i]);
    }
    free(voxels);
}

static void distances_are_the_same_to_the_bit(void **state) {
    const imcl_layout volume = imcl_layout_3d(IMCL_U8, 131, 67, 71);
    for (pattern kind = 0; kind < PATTERN_COUNT; kind++) {
        check_distance_slabs(*state, (distance_case){volume, kind, .seed = 1}, 6);
        check_distance_slabs(*state,
                             (distance_case){imcl_layout_2d(IMCL_U8, 523, 259), kind, 1,
                                             .is_signed = true, .has_nearest = true},
                             12);
    }
}

// The second shape has no room for a plane, and the third takes its longest axis first.
static void so_are_they_with_every_option(void **state) {
    skip_unless_sweeping(((const contexts *)*state)->roomy);
    imcl_layout flat = imcl_layout_3d(IMCL_U8, 515, 517, 2);
    flat.spacing[2] = 2.5;
    check_distance_slabs(
        *state, (distance_case){flat, FEW_ZEROS, 1, .invert = true, .is_signed = true}, 12);
    check_distance_slabs(*state,
                         (distance_case){imcl_layout_3d(IMCL_U8, 33, 5, 1201), LATTICE, 1,
                                         .has_nearest = true, .skips_distances = true},
                         6);
    check_distance_slabs(
        *state,
        (distance_case){imcl_layout_3d(IMCL_U8, 131, 67, 71), .is_signed = true, .per_label = true},
        6);
}

static void so_are_they_in_very_long_rows(void **state) {
    imcl_context *roomy = ((const contexts *)*state)->roomy;
    const contexts both = {roomy, limited_context(roomy, UINT64_C(32) * LIMIT, &progress)};
    const imcl_layout grid = imcl_layout_2d(IMCL_U8, (1 << 20) + 1000, 7);
    check_distance_slabs(&both, (distance_case){grid, FEW_ZEROS, .seed = 1}, 4);
    imcl_context_release(both.limited);
}

static void passes_along_each_axis_give_the_squared_distances(void **state) {
    const contexts *both = *state;
    const distance_case spec = {imcl_layout_2d(IMCL_U8, 523, 517), FEW_ZEROS, .seed = 1};
    const imcl_distance_params params = {sizeof params, .squared = true};
    uint8_t *mask = draw_mask(&spec);
    const int64_t pixels = imcl_layout_pixels(&spec.grid);
    imcl_layout grid = imcl_layout_like(&spec.grid, IMCL_F32, 1);
    grid.spacing[1] = 3;
    const host_image squares = host_image_of(both->limited, grid, NULL);
    for (int64_t i = 0; i < pixels; i++)
        ((float *)squares.pixels)[i] = mask[i] ? INFINITY : -0.0F;
    assert_ok(imcl_distance_pass(squares.image, 1, squares.image));
    assert_ok(imcl_distance_pass(squares.image, 0, squares.image));
    assert_took_slabs(&progress, 4);
    double *wanted = zeroed((size_t)pixels, sizeof *wanted);
    assert_true(reference_distance_by_lines(&grid, mask, &params, wanted));
    assert_samples_near(&grid, squares.pixels, wanted, 0);
    assert_fails(imcl_distance_pass(squares.image, 2, squares.image), IMCL_ERROR_ARGUMENT,
                 "no axis 2");
    release_host_image(&squares);
    free(wanted);
    free(mask);
}

static void check_label_slabs(const contexts *both, imcl_layout grid, drawing kind,
                              imcl_label_params params) {
    uint8_t *classes = draw_classes(&grid, kind, 1);
    imcl_image *mask = image_around(both->limited, &grid, classes);
    const host_image labels =
        host_image_of(both->limited, imcl_layout_like(&grid, IMCL_U32, 1), NULL);
    uint32_t *wanted = zeroed(labels.bytes, 1);
    uint64_t count = 0;
    assert_ok(imcl_label(mask, labels.image, &count, &params));
    assert_took_slabs(&progress, 4);
    assert_int_equal(count, reference_label(&grid, classes, &params, wanted));
    assert_true(!memcmp(labels.pixels, wanted, labels.bytes));
    imcl_image_release(mask);
    release_host_image(&labels);
    free(wanted);
    free(classes);
}

// The second shape has no room for two slices, so its pieces come out of order.
static void labels_are_numbered_in_raster_order(void **state) {
    for (drawing kind = 0; kind < DRAWING_COUNT; kind++) {
        check_label_slabs(*state, imcl_layout_3d(IMCL_U8, 131, 67, 41), kind,
                          (imcl_label_params){sizeof(imcl_label_params), 26, false});
        check_label_slabs(*state, imcl_layout_3d(IMCL_U8, 259, 257, 3), kind,
                          (imcl_label_params){sizeof(imcl_label_params), 6, true});
    }
}

static void preparing_builds_what_orders_the_pieces(void **state) {
    progress_log log = {0};
    imcl_context *context = limited_context(((const contexts *)*state)->roomy, LIMIT, &log);
    const imcl_layout grid = imcl_layout_3d(IMCL_U8, 259, 257, 3);
    const imcl_label_params params = {sizeof params, 6, true};
    const host_image mask = host_image_of(context, grid, NULL);
    const host_image labels = host_image_of(context, imcl_layout_like(&grid, IMCL_U32, 1), NULL);
    memset(mask.pixels, 1, mask.bytes);
    imcl_call_begin(context, IMCL_CALL_PREPARE);
    assert_ok(imcl_call_end(context, imcl_label(mask.image, labels.image, NULL, &params)));
    const imcl_usage prepared = imcl_context_usage(context);
    assert_ok(imcl_label(mask.image, labels.image, NULL, &params));
    assert_took_slabs(&log, 4);
    assert_int_equal(imcl_context_usage(context).programs, prepared.programs);
    release_host_image(&mask);
    release_host_image(&labels);
    imcl_context_release(context);
}

static void check_statistics_slabs(const contexts *both, drawing kind, imcl_type type) {
    const packed_image labels = draw_labels(imcl_layout_3d(IMCL_I32, 131, 67, 41), kind, true);
    uint64_t seed = 1;
    const imcl_layout grid = imcl_layout_like(&labels.layout, type, 1);
    float *numbers = random_floats((size_t)imcl_layout_pixels(&grid), &seed);
    numbers[77777] = NAN;
    imcl_image *label_image = image_around(both->limited, &labels.layout, (void *)labels.pixels);
    imcl_image *values = image_around(both->limited, &grid, numbers);
    imcl_statistics *statistics = NULL;
    assert_ok(imcl_measure_labels(label_image, values, &statistics, NULL));
    assert_took_slabs(&progress, 3);
    assert_no_fault(reference_statistics_fault(&labels, &(packed_image){grid, numbers},
                                               IMCL_MEASURE_ALL, statistics));
    imcl_statistics_release(statistics);
    imcl_image_release(label_image);
    imcl_image_release(values);
    free_packed(&labels);
    free(numbers);
}

// The noise has more labels than a slab was planned for.
static void statistics_are_merged(void **state) {
    static const drawing kinds[] = {PATCHES, THIN_NOISE, FULL, EMPTY};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        check_statistics_slabs(*state, kinds[i], IMCL_F32);
        check_statistics_slabs(*state, kinds[i], IMCL_I16);
    }
}

static void merging_keeps_exact_numbers_and_the_order_of_unsigned_labels(void **state) {
    (void)state;
    const imcl_int128 most = {UINT64_MAX, 0}, minus_one = {UINT64_MAX, -1};
    imcl_region regions[] = {{-1, 1, .mean = 0x1p64, .exact_sum = most, most, most},
                             {7, 2, .sum = 1e308, .mean = 1e308},
                             {-1, 1, .mean = 0x1p64, .exact_sum = most, most, most},
                             {7, 2, .sum = 1e308, .mean = -1e308},
                             {-1, 2, .exact_sum = minus_one, minus_one, minus_one}};
    assert_int_equal(imcl_regions_merge(regions, COUNT(regions), IMCL_U64), 2);
    assert_true(regions[0].label == 7 && regions[0].mean == 0 && regions[0].deviation == 1e308);
    assert_true(regions[1].count == 4 && regions[1].mean == 0x1p63);
    assert_true(regions[1].exact_sum.high == 1 && regions[1].exact_sum.low == UINT64_MAX - 2);
    assert_true(regions[1].exact_min.high == -1 && regions[1].exact_max.high == 0);
}

static void check_gaussian_slabs(const contexts *both, imcl_layout grid, gaussian_kind kind,
                                 double sigma) {
    const imcl_gaussian_params params = IMCL_GAUSSIAN_SIGMA(sigma);
    float *samples = draw_signals(&grid, 0, sigma);
    const host_image image = host_image_of(both->limited, grid, samples);
    assert_ok(run_gaussian(kind, image.image, image.image, &params));
    assert_took_slabs(&progress, 2);
    double *wanted = wanted_gaussian(&grid, kind, &params, samples);
    assert_samples_near(&grid, image.pixels, wanted,
                        reference_gaussian_tolerance(&grid, kind, &params));
    release_host_image(&image);
    free(wanted);
    free(samples);
}

// A small sigma takes slabs with margins, and a large one a sweep for each pass.
static void gaussians_are_as_accurate(void **state) {
    const imcl_layout picture = imcl_layout_2d(IMCL_F32, 523, 517);
    check_gaussian_slabs(*state, picture, GAUSSIAN_PLAIN, 1.5);
    check_gaussian_slabs(*state, picture, GAUSSIAN_PLAIN, 60);
    check_gaussian_slabs(*state, imcl_layout_1d(IMCL_F32, 400001), GAUSSIAN_PLAIN, 100);
    if (runs_sweeps(((const contexts *)*state)->roomy))
        check_gaussian_slabs(*state, picture, GAUSSIAN_MAGNITUDE, 60);
}

static void masked_gaussians_skip_the_same_samples(void **state) {
    const contexts *both = *state;
    const imcl_layout grid = imcl_layout_2d(IMCL_F32, 523, 517);
    float *samples = draw_signals(&grid, 0, 3);
    for (int64_t i = 0; i < imcl_layout_pixels(&grid); i += 3)
        samples[i] = NAN;
    for (int sigma = 1; sigma < 100; sigma *= 60) {
        host_image images[2];
        for (int i = 0; i < 2; i++) {
            images[i] = host_image_of(i ? both->limited : both->roomy, grid, samples);
            assert_ok(imcl_gaussian_masked(images[i].image, NULL, images[i].image,
                                           &(imcl_gaussian_params)IMCL_GAUSSIAN_SIGMA(sigma)));
        }
        assert_took_slabs(&progress, 2);
        for (int64_t i = 0; i < imcl_layout_pixels(&grid); i++)
            assert_true(fabsf(((float *)images[0].pixels)[i] - ((float *)images[1].pixels)[i]) <
                        1e-5F);
        release_host_image(&images[0]);
        release_host_image(&images[1]);
    }
    free(samples);
}

static void lookups_and_luts_are_the_same(void **state) {
    const contexts *both = *state;
    uint64_t seed = 1;
    imcl_table_layout nodes = imcl_table_layout_3d(17, 17, 17);
    nodes.channels = 3;
    const known_table cube = make_table(nodes, &seed);
    imcl_lut *lut = NULL;
    assert_ok(imcl_lut_create(NULL, cube.table, &lut));
    const imcl_layout grey = imcl_layout_2d(IMCL_F32, 523, 259),
                      grid = imcl_layout_like(&grey, IMCL_F32, 3);
    float *colours = random_floats(3 * (size_t)imcl_layout_pixels(&grid), &seed);
    host_image images[2];
    for (int i = 0; i < 2; i++) {
        images[i] = host_image_of(i ? both->limited : both->roomy, grid, colours);
        assert_ok(imcl_table_lookup(cube.table, images[i].image, images[i].image, NULL));
        assert_ok(imcl_lut_apply(lut, images[i].image, images[i].image, NULL));
    }
    assert_took_slabs(&progress, 6);
    for (size_t i = 0; i < images[0].bytes / sizeof(float); i++)
        assert_true(fabsf(((float *)images[0].pixels)[i] - ((float *)images[1].pixels)[i]) < 1e-5F);
    release_host_image(&images[0]);
    release_host_image(&images[1]);
    imcl_lut_release(lut);
    release_table(&cube);
    free(colours);
}

static int open_contexts(void **state) {
    static contexts both;
    open_context(state);
    both = (contexts){*state, limited_context(*state, LIMIT, &progress)};
    *state = &both;
    return 0;
}

static int close_contexts(void **state) {
    const contexts *both = *state;
    assert_true(imcl_context_usage(both->limited).pooled_bytes <= LIMIT);
    imcl_context_release(both->limited);
    imcl_context_release(both->roomy);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distances_are_the_same_to_the_bit),
        cmocka_unit_test(so_are_they_with_every_option),
        cmocka_unit_test(so_are_they_in_very_long_rows),
        cmocka_unit_test(passes_along_each_axis_give_the_squared_distances),
        cmocka_unit_test(labels_are_numbered_in_raster_order),
        cmocka_unit_test(preparing_builds_what_orders_the_pieces),
        cmocka_unit_test(statistics_are_merged),
        cmocka_unit_test(merging_keeps_exact_numbers_and_the_order_of_unsigned_labels),
        cmocka_unit_test(gaussians_are_as_accurate),
        cmocka_unit_test(masked_gaussians_skip_the_same_samples),
        cmocka_unit_test(lookups_and_luts_are_the_same),
    };
    return cmocka_run_group_tests(tests, open_contexts, close_contexts);
}
