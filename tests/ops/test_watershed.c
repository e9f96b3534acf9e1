// The watershed and the local maxima, on seeded reliefs in images of any strides.
#include "reference/convert.h"
#include "reference/flood.h"
#include "support/images.h"
#include "support/label.h"

#include <math.h>

typedef struct terrain {
    imcl_layout grid;
    imcl_type type;
    int connectivity;
} terrain;

typedef struct trial {
    size_t count;
    uint16_t *values;
    uint8_t *mask;
    void *host;
    imcl_image *relief, *masking;
} trial;

// In turn: flat, a few levels, slopes with noise, and nothing but noise.
static uint16_t draw_value(int round, size_t voxel, int64_t width, uint64_t *seed) {
    static const uint64_t spans[] = {1, 4, 40, 65536};
    const int64_t slope =
        llabs((int64_t)voxel % width % 46 - 23) + llabs((int64_t)voxel / width % 30 - 15);
    return (uint16_t)(random_below(seed, spans[round % 4]) +
                      (uint64_t)(round % 4 == 2 ? 20 * slope : 0));
}

// The types' values rise with the u16's, by steps of 1. For integers they take in one end.
static long double value_in(imcl_type type, uint16_t value) {
    return type == IMCL_U32   ? (long double)UINT32_MAX - UINT16_MAX + value
           : type == IMCL_I32 ? (long double)INT32_MIN + value
           : type == IMCL_U16 ? value
                              : value - 2.0L;
}

static trial begin_trial(imcl_context *context, const terrain *land, int round, uint64_t *seed) {
    const imcl_layout layout = imcl_layout_like(&land->grid, land->type, 1);
    const int64_t *size = layout.size;
    trial made = {.count = (size_t)imcl_layout_pixels(&layout)};
    made.values = zeroed(made.count, sizeof *made.values);
    made.mask = draw_classes(&land->grid, (drawing)(round / 4 % DRAWING_COUNT), *seed);
    made.host = zeroed(2 * (size_t)((size[0] + 1) * (size[1] + 1) * (size[2] + 1)), sizeof(float));
    void *typed = zeroed(made.count, sizeof(float));
    for (size_t i = 0; i < made.count; i++) {
        made.values[i] = draw_value(round, i, size[0], seed);
        const long double value = value_in(land->type, made.values[i]);
        reference_store(land->type, typed, i, value == 0 && i % 2 ? -0.0L : value);
        if (land->type == IMCL_F32 && !made.mask[i])
            ((float *)typed)[i] = i % 2 ? NAN : -NAN;
    }
    made.relief = tangled_image(context, layout, made.host, seed);
    assert_ok(imcl_image_write(made.relief, typed));
    made.masking = land->type == IMCL_F32 ? NULL : image_holding(context, &land->grid, made.mask);
    free(typed);
    return made;
}

static void end_trial(const trial *ended) {
    imcl_image_release(ended->relief);
    imcl_image_release(ended->masking);
    free(ended->values);
    free(ended->mask);
    free(ended->host);
}

static void check_watershed(imcl_context *context, const terrain *land, const trial *each,
                            uint64_t *seed) {
    const imcl_layout layout = imcl_layout_like(&land->grid, IMCL_U32, 1);
    const imcl_watershed_params params = {sizeof params, land->connectivity, random_below(seed, 2)};
    uint32_t *seeds = zeroed(each->count, sizeof *seeds),
             *wanted = zeroed(each->count, sizeof *wanted);
    for (uint64_t left = random_below(seed, 2) ? 3 : 200; left > 0; left--)
        seeds[random_below(seed, each->count)] = (uint32_t)(UINT32_MAX - left % 50);
    imcl_image *seeding = image_holding(context, &layout, seeds);
    const guarded apart = make_guarded(context, &layout);
    imcl_image *labels = random_below(seed, 2) ? seeding : apart.image;
    assert_ok(imcl_watershed(each->relief, seeding, each->masking, labels, &params));
    assert_true(reference_watershed((reference_relief){&layout, each->values, each->mask}, seeds,
                                    &params, wanted));
    assert_image_holds(labels, wanted);
    read_guarded(&apart);
    release_guarded(&apart);
    imcl_image_release(seeding);
    free(seeds);
    free(wanted);
}

static void check_maxima(imcl_context *context, const terrain *land, const trial *each,
                         uint64_t *seed) {
    static const double prominences[] = {0, 0, 1, 2.5, 30, 20000};
    const imcl_maxima_params params = {sizeof params, land->connectivity,
                                       prominences[random_below(seed, COUNT(prominences))],
                                       random_below(seed, 2)};
    uint8_t *wanted = zeroed(each->count, 1);
    const guarded maxima = make_guarded(context, &land->grid);
    assert_ok(imcl_local_maxima(each->relief, each->masking, maxima.image, &params));
    assert_true(reference_maxima((reference_relief){&land->grid, each->values, each->mask}, &params,
                                 wanted));
    assert_memory_equal(read_guarded(&maxima), wanted, each->count);
    release_guarded(&maxima);
    free(wanted);
}

static void check_terrain(imcl_context *context, terrain land) {
    uint64_t seed = (uint64_t)land.connectivity;
    for (int round = 0; round < 4 * DRAWING_COUNT; round++) {
        const trial each = begin_trial(context, &land, round, &seed);
        check_watershed(context, &land, &each, &seed);
        check_maxima(context, &land, &each, &seed);
        end_trial(&each);
    }
}

static void floods_are_those_of_a_queue(void **state) {
    check_terrain(*state, (terrain){imcl_layout_3d(IMCL_U8, 37, 35, 19), IMCL_U16, 6});
    check_terrain(*state, (terrain){imcl_layout_2d(IMCL_U8, 150, 131), IMCL_F32, 8});
}

static void every_type_shape_and_connectivity_floods(void **state) {
    skip_unless_sweeping(*state);
    const terrain lands[] = {{imcl_layout_3d(IMCL_U8, 37, 35, 19), IMCL_U32, 26},
                             {imcl_layout_3d(IMCL_U8, 2, 3, 1500), IMCL_I32, 18},
                             {imcl_layout_3d(IMCL_U8, 1, 140, 70), IMCL_U32, 4},
                             {imcl_layout_1d(IMCL_U8, 9001), IMCL_I32, 2}};
    for (size_t i = 0; i < COUNT(lands); i++)
        check_terrain(*state, lands[i]);
}

static void a_peak_needs_more_than_the_prominence(void **state) {
    uint16_t values[] = {1, 6, 4, 5, 0, 3, 3, 1, 2, 2, 2, 9, 8, 9};
    const uint8_t wanted[][COUNT(values)] = {{0, 1, 0, 1, 0, 1, 1, 0, 0, 0, 0, 1, 0, 1},
                                             {0, 1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 1, 1},
                                             {0, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1}};
    const imcl_layout line = imcl_layout_1d(IMCL_U16, COUNT(values));
    imcl_image *relief = image_around(*state, &line, values), *maxima = NULL;
    assert_ok(imcl_image_create_like(relief, IMCL_U8, &maxima));
    for (size_t i = 0; i < COUNT(wanted); i++) {
        const imcl_maxima_params params = {sizeof params, IMCL_ALL_NEIGHBOURS, (double)i, false};
        assert_ok(imcl_local_maxima(relief, NULL, maxima, &params));
        assert_image_holds(maxima, wanted[i]);
    }
    imcl_image_release(relief);
    imcl_image_release(maxima);
}

static void bad_arguments_are_named(void **state) {
    const imcl_layout grid = imcl_layout_2d(IMCL_U8, 5, 4), longer = imcl_layout_2d(IMCL_U8, 5, 5);
    imcl_image *bytes = image_holding(*state, &grid, NULL),
               *other = image_holding(*state, &longer, NULL), *wide = NULL;
    assert_ok(imcl_image_create_like(bytes, IMCL_I64, &wide));
    imcl_maxima_params params = {sizeof params, .prominence = NAN};
    assert_fails(imcl_local_maxima(bytes, NULL, bytes, &params), IMCL_ERROR_ARGUMENT,
                 "prominence is nan");
    params = (imcl_maxima_params){sizeof params, .connectivity = 6};
    assert_fails(imcl_local_maxima(bytes, NULL, bytes, &params), IMCL_ERROR_ARGUMENT, "4 or 8");
    assert_fails(imcl_local_maxima(wide, NULL, bytes, NULL), IMCL_ERROR_ARGUMENT, "up to 32 bits");
    assert_fails(imcl_watershed(bytes, wide, NULL, bytes, NULL), IMCL_ERROR_ARGUMENT,
                 "must be i64");
    assert_fails(imcl_watershed(bytes, other, NULL, bytes, NULL), IMCL_ERROR_ARGUMENT,
                 "seeds is 5x5");
    assert_fails(imcl_watershed(bytes, bytes, other, bytes, NULL), IMCL_ERROR_ARGUMENT,
                 "mask is 5x5");
    imcl_image_release(bytes);
    imcl_image_release(other);
    imcl_image_release(wide);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floods_are_those_of_a_queue),
        cmocka_unit_test(every_type_shape_and_connectivity_floods),
        cmocka_unit_test(a_peak_needs_more_than_the_prominence),
        cmocka_unit_test(bad_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
