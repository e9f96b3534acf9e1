#include "reference/convert.h"
#include "support/fusion.h"
#include "support/table.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

enum { WIDTH = 61, HEIGHT = 17, SAMPLES = WIDTH * HEIGHT * 4 };

typedef struct known_lut {
    known_table curves[3], cube;
    imcl_lut *lut;
} known_lut;

static known_lut make_lut(bool has_curves, bool has_cube, uint64_t *seed) {
    known_lut made = {0};
    imcl_table *curves[3];
    for (int c = 0; c < 3 && has_curves; c++) {
        const imcl_table_layout layout = {1, 1, {3 + c, 1, 1}, {-0.125 * c}, {1}};
        made.curves[c] = make_table(layout, seed);
        curves[c] = made.curves[c].table;
    }
    if (has_cube)
        made.cube = make_table((imcl_table_layout){3, 3, {5, 7, 4}, {0, 0.125}, {1, 1, 2}}, seed);
    assert_ok(imcl_lut_create(has_curves ? curves : NULL, made.cube.table, &made.lut));
    return made;
}

static void release_lut(const known_lut *made) {
    for (int c = 0; c < 3; c++)
        release_table(&made->curves[c]);
    release_table(&made->cube);
    imcl_lut_release(made->lut);
}

static void grade(const known_lut *made, const imcl_lut_params *params, const plane *channels) {
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        double shaped[3];
        for (int c = 0; c < 3; c++) {
            const known_table *curve = &made->curves[c];
            const double *own = &channels[c].values[i];
            shaped[c] = curve->table
                            ? reference_lookup(&curve->layout, curve->values, 0, own, IMCL_LINEAR)
                            : *own;
        }
        for (int c = 0; c < 3; c++) {
            const double graded = made->cube.table
                                      ? reference_lookup(&made->cube.layout, made->cube.values, c,
                                                         shaped, params->interpolation)
                                      : shaped[c];
            channels[c].values[i] += params->strength * (graded - channels[c].values[i]);
        }
    }
}

static void any_lut_and_types_match_the_reference(void **state) {
    const struct {
        bool has_curves, has_cube, is_in_place;
        imcl_type from, to;
        int channels;
        imcl_interpolation interpolation;
        double strength;
    } cases[] = {
        {false, true, false, IMCL_F32, IMCL_F32, 3, IMCL_TETRAHEDRAL, 1},
        {false, true, true, IMCL_U8, IMCL_U8, 4, IMCL_TETRAHEDRAL, 1},
        {false, true, false, IMCL_U16, IMCL_F32, 4, IMCL_LINEAR, 0.3},
        {true, true, true, IMCL_U16, IMCL_U16, 3, IMCL_TETRAHEDRAL, 0.75},
        {true, true, false, IMCL_U8, IMCL_U16, 4, IMCL_LINEAR, 1},
        {true, false, false, IMCL_F32, IMCL_U8, 3, IMCL_TETRAHEDRAL, 0.5},
    };
    uint64_t seed = 1;
    float *host = zeroed((size_t)8 * SAMPLES, sizeof *host), pixels[SAMPLES];
    for (size_t i = 0; i < 2 * COUNT(cases); i++) {
        const size_t n = i / 2;
        const known_lut made = make_lut(cases[n].has_curves, cases[n].has_cube, &seed);
        const imcl_layout in = picture_layout(cases[n].from, WIDTH, HEIGHT, cases[n].channels);
        const imcl_layout out = imcl_layout_like(&in, cases[n].to, in.channels);
        const imcl_lut_params params = {sizeof params, cases[n].interpolation, cases[n].strength};
        // A third of the values are on a coarse grid, so that fractions tie.
        for (size_t j = 0; j < SAMPLES; j++)
            reference_store(in.type, pixels, j,
                            white_of(in.type) * (j / 48 % 3 ? random_between(&seed, -0.2, 1.2)
                                                            : (double)random_below(&seed, 9) / 8));
        plane wanted[4];
        for (int c = 0; c < in.channels; c++)
            wanted[c] = plane_of(&in, pixels, c, 1 / white_of(in.type));
        grade(&made, &params, wanted);

        imcl_image *input = tangled_image(*state, in, host, &seed);
        const guarded apart = make_guarded(*state, &out);
        imcl_image *output = cases[n].is_in_place ? input : apart.image;
        assert_ok(imcl_image_write(input, pixels));
        assert_ok(imcl_lut_apply(made.lut, input, output, &params));
        assert_ok(imcl_image_read(output, pixels));
        assert_true(difference_from(&out, pixels, white_of(out.type), wanted) < 3e-6);
        assert_non_null(read_guarded(&apart));
        imcl_image_release(input);
        release_guarded(&apart);
        release_lut(&made);
    }
    free(host);
}

// As a file has it, to six decimals.
static imcl_lut *identity_of(int side) {
    char *text = zeroed((size_t)side * (size_t)side * (size_t)side + 1, 32), *end = text;
    end += sprintf(end, "LUT_3D_SIZE %d\n", side);
    for (int i = 0; i < side * side * side; i++)
        for (int axis = 0, rest = i; axis < 3; axis++, rest /= side)
            end +=
                sprintf(end, "%.6f%c", (double)(rest % side) / (side - 1), axis < 2 ? ' ' : '\n');
    imcl_lut *lut = NULL;
    assert_ok(imcl_lut_parse(text, (size_t)(end - text), &lut));
    free(text);
    return lut;
}

static void an_identity_changes_no_integer_pixel(void **state) {
    static const int sides[] = {2, 18, 33};
    uint16_t *pixels = zeroed(1 << 18, sizeof *pixels);
    for (uint32_t i = 0; i < 1 << 18; i++)
        pixels[i] = (uint16_t)(i / 4 * (1 + i % 4 * 2 * 7919));
    for (size_t i = 0; i < 4 * COUNT(sides); i++) {
        imcl_lut *lut = identity_of(sides[i / 4]);
        const imcl_layout layout = picture_layout(i % 2 ? IMCL_U8 : IMCL_U16, 256, 256, 4);
        const imcl_lut_params params = {sizeof params, i & 2 ? IMCL_LINEAR : IMCL_TETRAHEDRAL, 1};
        imcl_image *image = image_holding(*state, &layout, pixels);
        assert_ok(imcl_lut_apply(lut, image, image, &params));
        assert_image_holds(image, pixels);
        imcl_image_release(image);
        imcl_lut_release(lut);
    }
    free(pixels);
}

static void a_trilinear_cube_keeps_a_clipped_channel_at_white(void **state) {
    float pixels[WIDTH * HEIGHT][3];
    uint64_t seed = 5;
    for (size_t i = 0; i < COUNT(pixels); i++)
        for (int c = 0; c < 3; c++)
            pixels[i][c] = c ? (float)random_below(&seed, 99991) / 99991 : 1;
    imcl_lut *lut = identity_of(2);
    const imcl_layout layout = picture_layout(IMCL_F32, WIDTH, HEIGHT, 3);
    imcl_image *image = image_around(*state, &layout, pixels);
    const imcl_lut_params params = {sizeof params, IMCL_LINEAR, 1};
    assert_ok(imcl_lut_apply(lut, image, image, &params));
    for (size_t i = 0; i < COUNT(pixels); i++)
        assert_true(pixels[i][0] == 1);
    imcl_image_release(image);
    imcl_lut_release(lut);
}

static void nodes_may_differ_by_more_than_the_largest_float(void **state) {
    imcl_lut *lut = identity_of(2);
    float *values = NULL;
    assert_ok(imcl_table_map(imcl_lut_cube(lut), &values));
    for (int i = 0; i < 8 * 3; i++)
        values[i] = values[i] > 0 ? FLT_MAX : -FLT_MAX;
    assert_ok(imcl_table_unmap(imcl_lut_cube(lut)));
    const imcl_layout layout = picture_layout(IMCL_F32, 1, 1, 3);
    const imcl_interpolation ways[] = {IMCL_LINEAR, IMCL_TETRAHEDRAL};
    for (size_t i = 0; i < COUNT(ways); i++) {
        float pixel[] = {0.5F, 0.25F, 1};
        imcl_image *image = image_around(*state, &layout, pixel);
        const imcl_lut_params params = {sizeof params, ways[i], 1};
        assert_ok(imcl_lut_apply(lut, image, image, &params));
        assert_true(fabsf(pixel[0] / FLT_MAX) < 1e-6F && fabsf(pixel[1] / FLT_MAX + 0.5F) < 1e-6F);
        assert_true(pixel[2] / FLT_MAX > 0.999F);
        imcl_image_release(image);
    }
    imcl_lut_release(lut);
}

static void nan_alpha_and_a_changed_cube(void **state) {
    imcl_lut *lut = identity_of(2);
    float pixels[2][4] = {{0.5F, NAN, 0.5F, -3}, {1, 1, 7, INFINITY}}, *values = NULL;
    const imcl_layout layout = picture_layout(IMCL_F32, 2, 1, 4);
    imcl_image *image = image_around(*state, &layout, pixels);
    assert_ok(imcl_lut_apply(lut, image, image, NULL));
    assert_true(isnan(pixels[0][0]) && isnan(pixels[0][2]) && pixels[1][2] == 1);
    assert_ok(imcl_table_map(imcl_lut_cube(lut), &values));
    values[23] = 12.5F;
    assert_ok(imcl_table_unmap(imcl_lut_cube(lut)));
    assert_ok(imcl_lut_apply(lut, image, image, NULL));
    assert_true(pixels[1][2] == 12.5F && pixels[0][3] == -3 && pixels[1][3] == INFINITY);
    imcl_image_release(image);
    imcl_lut_release(lut);
}

static void bad_arguments_are_named(void **state) {
    imcl_lut *lut = identity_of(2), *other = NULL;
    const imcl_layout layouts[] = {picture_layout(IMCL_U8, 4, 4, 3),
                                   picture_layout(IMCL_U8, 4, 4, 1),
                                   picture_layout(IMCL_I32, 4, 4, 3)};
    imcl_image *images[3];
    for (int i = 0; i < 3; i++)
        images[i] = image_holding(*state, &layouts[i], NULL);
    const imcl_status bad = IMCL_ERROR_ARGUMENT;
    assert_fails(imcl_lut_apply(lut, images[1], images[1], NULL), bad, "must be RGB or RGBA");
    assert_fails(imcl_lut_apply(lut, images[0], images[1], NULL), bad, "output has 1 channels");
    assert_fails(imcl_lut_apply(lut, images[0], images[2], NULL), bad, "output is i32");
    const imcl_lut_params strong = {sizeof strong, IMCL_LINEAR, 1.5};
    assert_fails(imcl_lut_apply(lut, images[0], images[0], &strong), bad, "strength is 1.5");
    imcl_table *cube = imcl_lut_cube(lut), *const cubes[] = {cube, cube, cube};
    assert_fails(imcl_lut_create(cubes, NULL, &other), bad, "a curve has 3 axes");
    assert_fails(imcl_lut_create(NULL, NULL, &other), bad, "the cube is NULL");
    release_images(images, 3);
    imcl_lut_release(lut);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_lut_and_types_match_the_reference),
        cmocka_unit_test(an_identity_changes_no_integer_pixel),
        cmocka_unit_test(a_trilinear_cube_keeps_a_clipped_channel_at_white),
        cmocka_unit_test(nodes_may_differ_by_more_than_the_largest_float),
        cmocka_unit_test(nan_alpha_and_a_changed_cube),
        cmocka_unit_test(bad_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
