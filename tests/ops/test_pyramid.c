#include "reference/convert.h"
#include "support/fusion.h"

// Rounding in float, of values up to 65535.
#define TOLERANCE 0.02

typedef struct picture {
    imcl_layout layout;
    void *pixels;
    imcl_image *image;
} picture;

static picture random_picture(imcl_context *context, imcl_layout layout, uint64_t *seed) {
    picture made = {layout, zeroed(imcl_layout_bytes(&layout), 1), NULL};
    const uint64_t range = layout.type == IMCL_U8 ? 256 : 65536;
    const int least = layout.type == IMCL_I16 ? INT16_MIN : 0;
    for (size_t i = 0; i < (size_t)(imcl_layout_pixels(&layout) * layout.channels); i++)
        reference_store(layout.type, made.pixels, i, least + (int)random_below(seed, range));
    made.image = image_holding(context, &layout, made.pixels);
    return made;
}

static void release_picture(const picture *made) {
    imcl_image_release(made->image);
    free(made->pixels);
}

static void assert_step(const picture *fine, const picture *coarse, int sign, imcl_image *output) {
    const imcl_layout *layout = imcl_image_layout(output);
    plane wanted[IMCL_MAX_FRAMES];
    for (int c = 0; c < layout->channels; c++) {
        const plane own = plane_of(&fine->layout, fine->pixels, c, 1);
        const plane other = sign ? plane_of(&coarse->layout, coarse->pixels, c, 1) : own;
        if (sign)
            reference_expand(other, sign, own);
        wanted[c] = sign ? own : reference_reduce(own);
        free(other.values);
    }
    void *got = zeroed(imcl_layout_bytes(layout), 1);
    assert_ok(imcl_image_read(output, got));
    assert_true(difference_from(layout, got, 1, wanted) < TOLERANCE);
    free(got);
}

static void check_steps(imcl_context *context, imcl_layout layout, imcl_type other_type,
                        uint64_t *seed) {
    const imcl_layout half = imcl_pyramid_coarser(&layout, other_type);
    const imcl_layout whole = imcl_layout_like(&layout, other_type, layout.channels);
    const picture fine = random_picture(context, layout, seed);
    const picture coarse = random_picture(context, half, seed);
    const guarded reduced = make_guarded(context, &half), expanded = make_guarded(context, &whole);
    assert_ok(imcl_pyramid_reduce(fine.image, reduced.image));
    assert_step(&fine, NULL, 0, reduced.image);
    assert_ok(imcl_pyramid_expand_add(fine.image, coarse.image, expanded.image));
    assert_step(&fine, &coarse, 1, expanded.image);
    if (other_type == IMCL_I16 || other_type == IMCL_F32) {
        assert_ok(imcl_pyramid_expand_subtract(fine.image, coarse.image, expanded.image));
        assert_step(&fine, &coarse, -1, expanded.image);
    }
    assert_true(read_guarded(&reduced) && read_guarded(&expanded));
    release_guarded(&reduced);
    release_guarded(&expanded);
    release_picture(&fine);
    release_picture(&coarse);
}

static void any_size_matches_the_reference(void **state) {
    uint64_t seed = 1;
    imcl_context *context = *state;
    for (int width = 1; width <= 36; width++)
        for (int height = 1; height <= 12; height += 1 + height / 5)
            check_steps(context, picture_layout(IMCL_F32, width, height, 1), IMCL_F32, &seed);
    check_steps(context, picture_layout(IMCL_F32, 1601, 203, 1), IMCL_F32, &seed);
    check_steps(context, picture_layout(IMCL_F32, 16, 3001, 1), IMCL_F32, &seed);
    check_steps(context, picture_layout(IMCL_F32, 333, 21, 32), IMCL_F32, &seed);
}

static void types_round_and_saturate(void **state) {
    uint64_t seed = 2;
    check_steps(*state, picture_layout(IMCL_U8, 96, 33, 3), IMCL_U8, &seed);
    check_steps(*state, picture_layout(IMCL_U16, 96, 33, 4), IMCL_I16, &seed);
    check_steps(*state, picture_layout(IMCL_I16, 75, 33, 2), IMCL_U16, &seed);
}

static void a_laplacian_pyramid_rebuilds_its_image_in_place(void **state) {
    uint64_t seed = 3;
    const picture original = random_picture(*state, picture_layout(IMCL_F32, 203, 77, 1), &seed);
    const int count = imcl_pyramid_levels(&original.layout);
    assert_int_equal(count, 7);
    imcl_image *levels[7] = {original.image};
    for (int i = 1; i < count; i++) {
        const imcl_layout half = imcl_pyramid_coarser(imcl_image_layout(levels[i - 1]), IMCL_F32);
        assert_true(half.spacing[1] == 1 << i);
        levels[i] = image_holding(*state, &half, NULL);
        assert_ok(imcl_pyramid_reduce(levels[i - 1], levels[i]));
        assert_ok(imcl_pyramid_expand_subtract(levels[i - 1], levels[i], levels[i - 1]));
    }
    for (int i = count - 1; i > 0; i--) {
        assert_ok(imcl_pyramid_expand_add(levels[i - 1], levels[i], levels[i - 1]));
        imcl_image_release(levels[i]);
    }
    plane wanted = plane_of(&original.layout, original.pixels, 0, 1);
    assert_ok(imcl_image_read(original.image, original.pixels));
    assert_true(difference_from(&original.layout, original.pixels, 1, &wanted) < TOLERANCE);
    release_picture(&original);
}

static void any_strides_and_overlaps_work(void **state) {
    uint64_t seed = 4;
    const picture fine = random_picture(*state, picture_layout(IMCL_F32, 61, 40, 3), &seed);
    const imcl_layout half = imcl_pyramid_coarser(&fine.layout, IMCL_F32);
    float *host = zeroed((size_t)2 * 62 * 41 * 2 * 4, sizeof *host);
    for (int round = 0; round < 12; round++) {
        imcl_image *input = tangled_image(*state, fine.layout, host, &seed);
        imcl_image *output = tangled_image(*state, half, host + (size_t)62 * 41 * 2 * 4, &seed);
        assert_ok(imcl_convert(fine.image, input));
        assert_ok(imcl_pyramid_reduce(input, output));
        assert_step(&fine, NULL, 0, output);
        imcl_image_release(input);
        imcl_image_release(output);
    }
    imcl_image *corner = NULL;
    assert_ok(imcl_image_crop(fine.image, (int64_t[]){9, 12}, half.size, &corner));
    assert_ok(imcl_pyramid_reduce(fine.image, corner));
    assert_step(&fine, NULL, 0, corner);
    imcl_image_release(corner);
    release_picture(&fine);
    free(host);
}

static imcl_image *by_columns(const picture *made) {
    imcl_layout layout = made->layout;
    layout.stride[1] = layout.stride[0];
    layout.stride[0] *= layout.size[1];
    imcl_image *memory = image_holding(imcl_image_context(made->image), &made->layout, NULL);
    imcl_image *image = NULL;
    assert_ok(imcl_image_view(memory, &layout, 0, &image));
    imcl_image_release(memory);
    assert_ok(imcl_convert(made->image, image));
    return image;
}

static void images_may_be_stored_by_columns(void **state) {
    uint64_t seed = 5;
    const picture fine = random_picture(*state, picture_layout(IMCL_F32, 37, 72, 1), &seed);
    const picture coarse =
        random_picture(*state, imcl_pyramid_coarser(&fine.layout, IMCL_F32), &seed);
    imcl_image *turned_fine = by_columns(&fine), *turned_coarse = by_columns(&coarse);
    assert_ok(imcl_pyramid_expand_add(turned_fine, turned_coarse, turned_fine));
    assert_step(&fine, &coarse, 1, turned_fine);
    assert_ok(imcl_convert(fine.image, turned_fine));
    assert_ok(imcl_pyramid_reduce(turned_fine, turned_coarse));
    assert_step(&fine, NULL, 0, turned_coarse);
    imcl_image_release(turned_fine);
    imcl_image_release(turned_coarse);
    release_picture(&fine);
    release_picture(&coarse);
}

static void bad_arguments_are_named(void **state) {
    const imcl_layout layouts[] = {
        picture_layout(IMCL_U8, 9, 8, 3),  picture_layout(IMCL_U8, 5, 4, 3),
        picture_layout(IMCL_U8, 4, 4, 3),  picture_layout(IMCL_U8, 5, 4, 1),
        picture_layout(IMCL_F64, 5, 4, 3), imcl_layout_3d(IMCL_U8, 9, 8, 2)};
    imcl_image *images[COUNT(layouts)];
    for (size_t i = 0; i < COUNT(layouts); i++)
        images[i] = image_holding(*state, &layouts[i], NULL);
    const imcl_status bad = IMCL_ERROR_ARGUMENT;
    assert_fails(imcl_pyramid_reduce(images[0], NULL), bad, "reduce: coarse is NULL");
    assert_fails(imcl_pyramid_reduce(images[0], images[2]), bad, "fine is 9x8, which needs 5x4");
    assert_fails(imcl_pyramid_reduce(images[0], images[3]), bad, "has 1 channels and needs 3");
    assert_fails(imcl_pyramid_reduce(images[0], images[4]), bad, "coarse is f64");
    assert_fails(imcl_pyramid_reduce(images[5], images[3]), bad, "it must be 2D");
    assert_fails(imcl_pyramid_expand_add(images[0], images[1], images[1]), bad, "output is 5x4");
    assert_fails(imcl_pyramid_expand_subtract(images[0], images[1], images[0]), bad, "i16 or f32");
    release_images(images, COUNT(images));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_size_matches_the_reference),
        cmocka_unit_test(types_round_and_saturate),
        cmocka_unit_test(a_laplacian_pyramid_rebuilds_its_image_in_place),
        cmocka_unit_test(any_strides_and_overlaps_work),
        cmocka_unit_test(images_may_be_stored_by_columns),
        cmocka_unit_test(bad_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
