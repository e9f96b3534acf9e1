#include "support/table.h"

#include <math.h>

enum { ROOM = 11 * 11 * 11 * 4 };
#define FILL (-7.0)

static imcl_layout any_grid(int axes, int channels, uint64_t *seed) {
    imcl_layout grid = imcl_layout_1d(IMCL_F32, 1);
    grid.axes = axes;
    for (int axis = 0; axis < axes && axis < 3; axis++) {
        grid.size[axis] = 1 + (int64_t)random_below(seed, 10);
        grid.spacing[axis] = random_between(seed, 0.5, 2);
    }
    return imcl_layout_like(&grid, IMCL_F32, channels);
}

static void position_of(const imcl_layout *output, const imcl_affine *transform, int64_t pixel,
                        double position[3]) {
    memcpy(position, transform->offset, sizeof transform->offset);
    for (int j = 0; j < 3; pixel /= output->size[j++])
        for (int i = 0; i < 3; i++)
            position[i] +=
                transform->matrix[i][j] * (double)(pixel % output->size[j]) * output->spacing[j];
}

// NaN where rounding may decide either way.
static double wanted_at(const imcl_layout *input, const float *pixels, int channel,
                        const double position[3], const imcl_resample_params *params) {
    double index[3] = {0};
    bool is_outside = false;
    for (int axis = 0; axis < input->axes && axis < 3; axis++) {
        const double exact = position[axis] / input->spacing[axis], nearest = floor(exact + 0.5);
        if (fabs(exact - nearest) > 0.4999)
            return NAN;
        is_outside = is_outside || nearest < 0 || nearest >= (double)input->size[axis];
        index[axis] = params->interpolation == IMCL_NEAREST ? nearest : exact;
    }
    return is_outside && params->fill_outside ? FILL
                                              : reference_linear(input, pixels, channel, index);
}

static imcl_image *field_of(imcl_context *context, const imcl_layout *output, int axes,
                            const imcl_affine *transform, float *host, uint64_t *seed) {
    float packed[ROOM];
    for (int64_t i = 0; i < imcl_layout_pixels(output); i++) {
        double position[3];
        position_of(output, transform, i, position);
        for (int axis = 0; axis < axes && axis < 3; axis++)
            packed[i * axes + axis] = (float)position[axis];
    }
    imcl_image *field =
        tangled_image(context, imcl_layout_like(output, IMCL_F32, axes), host, seed);
    assert_ok(imcl_image_write(field, packed));
    return field;
}

static void check_round(imcl_context *context, int round, uint64_t *seed) {
    float host[3][ROOM], got[ROOM];
    const int channels = 1 + (int)random_below(seed, 3);
    const imcl_layout in = any_grid(1 + round % 3, channels, seed);
    const imcl_layout out = any_grid(2 + (int)random_below(seed, 2), channels, seed);
    const imcl_resample_params params = {sizeof params, round / 3 % 2 ? IMCL_NEAREST : IMCL_LINEAR,
                                         random_below(seed, 2), FILL};
    imcl_affine transform = IMCL_AFFINE_IDENTITY;
    for (int i = 0; i < 3; i++) {
        transform.offset[i] = random_between(seed, -2, 2);
        for (int j = 0; j < 3; j++)
            transform.matrix[i][j] += random_between(seed, -0.4, 0.4);
    }
    float *pixels = random_floats(ROOM, seed);
    imcl_image *input = tangled_image(context, in, host[0], seed);
    imcl_image *output = tangled_image(context, out, host[1], seed);
    imcl_image *field = field_of(context, &out, in.axes, &transform, host[2], seed);
    assert_ok(imcl_image_write(input, pixels));
    const bool has_field = round / 6 % 2;
    assert_ok(has_field ? imcl_resample_field(input, field, output, &params)
                        : imcl_resample(input, &transform, output, &params));
    assert_ok(imcl_image_read(output, got));
    for (int64_t i = 0; i < imcl_layout_pixels(&out) * channels; i++) {
        double position[3];
        position_of(&out, &transform, i / channels, position);
        const double wanted = wanted_at(&in, pixels, (int)(i % channels), position, &params);
        assert_true(isnan(wanted) || fabs(got[i] - wanted) < (has_field ? 5e-6 : 5e-7));
    }
    imcl_image_release(input);
    imcl_image_release(output);
    imcl_image_release(field);
    free(pixels);
}

static void both_ways_match_the_reference(void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 240; round++)
        check_round(*state, round, &seed);
}

static void whole_indices_are_exact_along_a_long_line(void **state) {
    enum { SIZE = 1000003 };
    imcl_layout coarse = imcl_layout_1d(IMCL_F32, SIZE),
                fine = imcl_layout_1d(IMCL_F32, 3 * (int64_t)SIZE);
    coarse.spacing[0] = 0.3;
    fine.spacing[0] = 0.1;
    float *values = zeroed(SIZE, sizeof *values), *got = zeroed(SIZE, 3 * sizeof *got);
    for (int i = 0; i < SIZE; i++)
        values[i] = i % 2 ? NAN : (float)i;
    imcl_image *input = image_around(*state, &coarse, values);
    imcl_image *output = image_around(*state, &fine, got);
    assert_ok(imcl_resample(input, &(imcl_affine)IMCL_AFFINE_IDENTITY, output, NULL));
    for (size_t i = 0; i < SIZE; i += 2)
        assert_true(got[3 * i] == values[i]);
    imcl_image_release(input);
    imcl_image_release(output);
    free(values);
    free(got);
}

static void a_field_hits_the_pixels_at_their_positions(void **state) {
    enum { SIZE = 100 };
    imcl_layout line = imcl_layout_1d(IMCL_F32, SIZE);
    line.spacing[0] = 41;
    float values[SIZE], positions[SIZE];
    for (int i = 0; i < SIZE; i++) {
        values[i] = i % 2 ? NAN : (float)i;
        positions[i] = (float)(41 * (i - i % 2));
    }
    imcl_image *input = image_around(*state, &line, values);
    imcl_image *field = image_around(*state, &line, positions);
    assert_ok(imcl_resample_field(input, field, field, NULL));
    for (int i = 0; i < SIZE; i++)
        assert_true(positions[i] == values[i - i % 2]);
    imcl_image_release(input);
    imcl_image_release(field);
}

static void the_nearest_is_copied_exactly_also_in_place(void **state) {
    const imcl_layout line = imcl_layout_1d(IMCL_U64, 4);
    imcl_image *image = image_holding(*state, &line, (const uint64_t[]){1, 2, UINT64_MAX - 1, 4});
    imcl_resample_params params = IMCL_RESAMPLE_DEFAULTS;
    params.interpolation = IMCL_NEAREST;
    const imcl_affine backwards = {.matrix = {{-1}}, .offset = {1.5}};
    assert_ok(imcl_resample(image, &backwards, image, &params));
    assert_image_holds(image, (const uint64_t[]){UINT64_MAX - 1, 2, 1, 1});
    imcl_image_release(image);
}

static void odd_positions_and_integer_outputs(void **state) {
    const imcl_layout bytes = imcl_layout_1d(IMCL_U8, 5), floats = imcl_layout_1d(IMCL_F32, 5);
    imcl_image *input = image_holding(*state, &bytes, (const uint8_t[]){10, 13, 30, 40, 50});
    imcl_image *field =
        image_holding(*state, &floats, (const float[]){NAN, -INFINITY, 3e38F, 0.5F, 4.25F});
    imcl_image *output = image_holding(*state, &bytes, NULL);
    assert_ok(imcl_resample_field(input, field, output, NULL));
    assert_image_holds(output, (const uint8_t[]){0, 10, 50, 12, 50});
    const imcl_resample_params filled = {sizeof filled, IMCL_LINEAR, true, 300};
    assert_ok(imcl_resample_field(input, field, output, &filled));
    assert_image_holds(output, (const uint8_t[]){0, 255, 255, 12, 50});

    const imcl_resample_params tetrahedral = {sizeof filled, IMCL_TETRAHEDRAL, false, 0};
    assert_fails(imcl_resample_field(input, field, output, &tetrahedral), IMCL_ERROR_ARGUMENT,
                 "IMCL_NEAREST or IMCL_LINEAR");
    assert_fails(imcl_resample(input, &(imcl_affine){.offset = {NAN}}, output, NULL),
                 IMCL_ERROR_ARGUMENT, "along x");
    assert_fails(imcl_resample(input, &(imcl_affine){.matrix = {{1e9}}}, output, NULL),
                 IMCL_ERROR_LIMIT, "reaches index 4e+09");
    imcl_image_release(input);
    imcl_image_release(field);
    imcl_image_release(output);
}

static void more_than_2_to_the_32_voxels(void **state) {
    skip_without_a_large_gpu(*state);
    const imcl_layout small = imcl_layout_3d(IMCL_U8, 2, 2, 2);
    imcl_layout large = imcl_layout_3d(IMCL_U8, 2049, 2049, 1025);
    large.spacing[0] = large.spacing[1] = 1.0 / 2048;
    large.spacing[2] = 1.0 / 1024;
    const uint8_t corners[] = {1, 2, 3, 4, 50, 60, 70, 80};
    imcl_image *input = image_holding(*state, &small, corners);
    imcl_image *grown = image_holding(*state, &large, NULL);
    imcl_image *output = image_holding(*state, &small, NULL);
    assert_ok(imcl_resample(input, &(imcl_affine)IMCL_AFFINE_IDENTITY, grown, NULL));
    assert_ok(imcl_resample(grown, &(imcl_affine)IMCL_AFFINE_IDENTITY, output, NULL));
    assert_image_holds(output, corners);

    const imcl_table_layout nodes = {1, 1, {2}, {0}, {100}};
    imcl_table *table = NULL;
    assert_ok(imcl_table_create(&nodes, (const float[]){100, 0}, &table));
    assert_ok(imcl_table_lookup(table, grown, grown, NULL));
    assert_ok(imcl_resample(grown, &(imcl_affine)IMCL_AFFINE_IDENTITY, output, NULL));
    assert_image_holds(output, (const uint8_t[]){99, 98, 97, 96, 50, 40, 30, 20});
    imcl_table_release(table);
    imcl_image_release(input);
    imcl_image_release(grown);
    imcl_image_release(output);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_ways_match_the_reference),
        cmocka_unit_test(whole_indices_are_exact_along_a_long_line),
        cmocka_unit_test(a_field_hits_the_pixels_at_their_positions),
        cmocka_unit_test(the_nearest_is_copied_exactly_also_in_place),
        cmocka_unit_test(odd_positions_and_integer_outputs),
        cmocka_unit_test(more_than_2_to_the_32_voxels),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
