// Fusion's weight maps, the caller's own weights, images of every kind, memory, and errors.
#include "support/fusion.h"

#include <math.h>

enum { FRAMES = 3, WIDTH = 157, HEIGHT = 91 };

static const imcl_fusion_params mertens = IMCL_FUSION_DEFAULTS;

typedef struct scene {
    bracket frames;
    imcl_image *images[FRAMES], *weights, *output;
} scene;

static scene make_scene(imcl_context *context, imcl_type type, int channels) {
    const imcl_layout layout = picture_layout(IMCL_F32, WIDTH, HEIGHT, channels);
    const imcl_layout weights = picture_layout(IMCL_F32, WIDTH, HEIGHT, FRAMES);
    scene made = {make_bracket(&layout, FRAMES, &type, 1, 1),
                  {NULL},
                  image_holding(context, &weights, NULL),
                  image_holding(context, &layout, NULL)};
    upload_bracket(context, &made.frames, made.images);
    return made;
}

static void release_scene(const scene *made) {
    release_bracket(&made->frames);
    release_images(made->images, FRAMES);
    imcl_image_release(made->weights);
    imcl_image_release(made->output);
}

static void *pixels_of(imcl_image *image) {
    void *pixels = zeroed(imcl_layout_bytes(imcl_image_layout(image)), 1);
    assert_ok(imcl_image_read(image, pixels));
    return pixels;
}

static void assert_holds_fusion(const scene *made, const plane *own_weights,
                                const imcl_fusion_params *params, imcl_image *output) {
    void *result = pixels_of(output);
    assert_is_fusion(&made->frames, own_weights, params, imcl_image_layout(output)->type, result);
    free(result);
}

static void blending_the_weight_maps_is_fusing(void **state) {
    for (int is_live = 0; is_live < 2; is_live++) {
        const scene made = make_scene(*state, IMCL_U8, 3 + is_live);
        imcl_fusion_params params = IMCL_FUSION_DEFAULTS;
        params.weighting = is_live ? IMCL_WEIGHTING_LIVE : IMCL_WEIGHTING_MERTENS;
        plane wanted[FRAMES];
        reference_weights(&made.frames, &params, wanted);
        assert_ok(imcl_fusion_weights(made.images, FRAMES, made.weights, &params));
        void *maps = pixels_of(made.weights);
        assert_true(difference_from(imcl_image_layout(made.weights), maps, 1, wanted) < 1e-5);
        free(maps);
        assert_ok(imcl_blend(made.images, FRAMES, made.weights, made.output, &params));
        assert_holds_fusion(&made, NULL, &params, made.output);
        release_scene(&made);
    }
}

static void own_weights_blend_over_one_level_or_all(void **state) {
    const scene made = make_scene(*state, IMCL_U8, 3);
    const imcl_layout layout = picture_layout(IMCL_U8, WIDTH, HEIGHT, FRAMES);
    uint8_t masks[HEIGHT][WIDTH][FRAMES] = {{{0}}};
    for (int y = 10; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            masks[y][x][x * FRAMES / WIDTH] = (uint8_t)y;
    imcl_image *weights = image_around(*state, &layout, masks);
    plane own[FRAMES];
    for (int k = 0; k < FRAMES; k++)
        own[k] = plane_of(&layout, masks, k, 1);
    imcl_fusion_params params = IMCL_FUSION_DEFAULTS;
    for (int round = 0; round < 2; round++, params.levels = 1) {
        assert_ok(imcl_blend(made.images, FRAMES, weights, made.output, &params));
        assert_holds_fusion(&made, own, &params, made.output);
    }
    float *result = pixels_of(made.output);
    const size_t last = (size_t)WIDTH * HEIGHT * 3 - 1;
    assert_int_equal(lrintf(255 * result[last]), ((uint8_t *)made.frames.pixels[2])[last]);
    free(result);
    for (int k = 0; k < FRAMES; k++)
        free(own[k].values);
    imcl_image_release(weights);
    release_scene(&made);
}

static void any_strides_work(void **state) {
    enum { ROOM = (WIDTH + 1) * (HEIGHT + 1) * 2 * 4 };
    const scene made = make_scene(*state, IMCL_U8, 3);
    float *host = zeroed((size_t)(FRAMES + 1) * ROOM, sizeof *host);
    uint64_t seed = 1;
    for (int round = 0; round < 8; round++) {
        imcl_image *images[FRAMES + 1];
        for (int k = 0; k <= FRAMES; k++) {
            imcl_image *model = k < FRAMES ? made.images[k] : made.output;
            images[k] =
                tangled_image(*state, *imcl_image_layout(model), host + (size_t)k * ROOM, &seed);
            if (k < FRAMES)
                assert_ok(imcl_convert(model, images[k]));
        }
        assert_ok(imcl_fuse(images, FRAMES, images[FRAMES], NULL));
        assert_holds_fusion(&made, NULL, &mertens, images[FRAMES]);
        release_images(images, FRAMES + 1);
    }
    free(host);
    release_scene(&made);
}

// These are read in wide words, unlike the tangled ones.
static void padded_rows_and_planes_work(void **state) {
    const imcl_layout layout = picture_layout(IMCL_U8, 160, HEIGHT, 3);
    const bracket frames = make_bracket(&layout, FRAMES, &layout.type, 1, 2);
    for (int is_planar = 0; is_planar < 2; is_planar++) {
        imcl_image *images[FRAMES + 1];
        for (int k = 0; k <= FRAMES; k++) {
            imcl_layout padded = layout;
            padded.stride[1] += (int64_t)64 * k;
            padded.stride[0] = is_planar ? 1 : 3;
            padded.channel_stride = is_planar ? 160 : 1;
            images[k] = image_holding(*state, &padded, k < FRAMES ? frames.pixels[k] : NULL);
        }
        assert_ok(imcl_fuse(images, FRAMES, images[FRAMES], NULL));
        void *result = pixels_of(images[FRAMES]);
        assert_is_fusion(&frames, NULL, &mertens, IMCL_U8, result);
        free(result);
        release_images(images, FRAMES + 1);
    }
    release_bracket(&frames);
}

static void the_output_may_be_a_frame(void **state) {
    const scene made = make_scene(*state, IMCL_U8, 3);
    assert_ok(imcl_fuse(made.images, FRAMES, made.images[1], NULL));
    assert_holds_fusion(&made, NULL, &mertens, made.images[1]);
    release_scene(&made);
}

static void scratch_is_bounded_and_a_loop_allocates_once(void **state) {
    static const int sizes[][3] = {{WIDTH, HEIGHT, 3}, {160, 91, 4}, {33, 999, 4}, {5, 999, 3},
                                   {999, 5, 3},        {3, 999, 3},  {9, 999, 3}};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        imcl_context *context = context_beside(*state, NULL);
        const imcl_layout layout = picture_layout(IMCL_U8, sizes[i][0], sizes[i][1], sizes[i][2]);
        const imcl_layout floats = imcl_layout_like(&layout, IMCL_F32, layout.channels);
        const bracket frames = make_bracket(&layout, 2, &layout.type, 1, i);
        imcl_image *images[3] = {[2] = image_holding(context, &floats, NULL)};
        upload_bracket(context, &frames, images);
        assert_ok(imcl_fuse(images, 2, images[2], NULL));
        const imcl_usage first = imcl_context_usage(context);
        assert_in_range(first.scratch_bytes, 1, (uint64_t)imcl_layout_pixels(&layout) * 2 * 8);
        for (int round = 0; round < 3; round++)
            assert_ok(imcl_fuse(images, 2, images[2], NULL));
        assert_ok(imcl_finish(context));
        assert_int_equal(imcl_context_usage(context).allocations, first.allocations);
        assert_int_equal(imcl_context_usage(context).programs, first.programs);
        release_images(images, 3);
        release_bracket(&frames);
        imcl_context_release(context);
    }
}

static void what_is_not_finite_is_an_error(void **state) {
    const scene made = make_scene(*state, IMCL_F32, 2);
    float *corner = (float *)made.frames.pixels[1] + (size_t)2 * (WIDTH * HEIGHT - 1);
    static const float values[] = {NAN, INFINITY, 0.5F};
    corner[1] = 1;
    for (size_t i = 0; i < COUNT(values); i++) {
        corner[0] = values[i];
        assert_ok(imcl_image_write(made.images[1], made.frames.pixels[1]));
        assert_ok(imcl_fuse(made.images, FRAMES, made.output, NULL));
        assert_int_equal(imcl_finish(*state), i < 2 ? IMCL_ERROR_NOT_FINITE : IMCL_OK);
    }
    float *weights = zeroed((size_t)WIDTH * HEIGHT * FRAMES, sizeof *weights);
    weights[WIDTH * HEIGHT * FRAMES - 2] = -1;
    assert_ok(imcl_image_write(made.weights, weights));
    assert_ok(imcl_blend(made.images, FRAMES, made.weights, made.output, NULL));
    assert_fails(imcl_finish(*state), IMCL_ERROR_NOT_FINITE, "a negative weight");
    free(weights);
    release_scene(&made);
}

static void a_frame_that_differs_is_named(void **state) {
    const scene made = make_scene(*state, IMCL_U8, 3);
    const struct {
        imcl_layout layout;
        const char *message;
    } cases[] = {
        {picture_layout(IMCL_U8, 157, 90, 3), "fuse: frames[2] is 157x90, frames[0] is 157x91"},
        {picture_layout(IMCL_U8, 157, 91, 4), "frames[2] has 4 channels, frames[0] has 3"},
        {picture_layout(IMCL_U8, 157, 91, 5), "frames[2] has 5 channels; it must be grey or RGB"},
        {picture_layout(IMCL_I16, 157, 91, 3), "frames[2] is i16; it must be u8, u16 or f32"},
        {imcl_layout_3d(IMCL_U8, 157, 91, 3), "frames[2] is 157x91x3; it must be 2D"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        imcl_image *images[] = {made.images[0], made.images[1],
                                image_holding(*state, &cases[i].layout, NULL)};
        assert_fails(imcl_fuse(images, 3, made.output, NULL), IMCL_ERROR_ARGUMENT,
                     cases[i].message);
        imcl_image_release(images[2]);
    }
    release_scene(&made);
}

static void other_bad_arguments_are_named(void **state) {
    const scene made = make_scene(*state, IMCL_U8, 1);
    imcl_image *const *images = made.images, *with_gap[] = {images[0], NULL};
    const imcl_status bad = IMCL_ERROR_ARGUMENT;
    assert_fails(imcl_fuse(NULL, 2, made.output, NULL), bad, "frames is NULL");
    assert_fails(imcl_fuse(with_gap, 2, made.output, NULL), bad, "frames[1] is NULL");
    assert_fails(imcl_fuse(images, 1, made.output, NULL), bad, "count is 1; it takes 2 to 32");
    assert_fails(imcl_fuse(images, 33, made.output, NULL), IMCL_ERROR_LIMIT, "count is 33");
    assert_fails(imcl_fuse(images, 2, made.weights, NULL), bad, "output has 3 channels");
    assert_fails(imcl_fusion_weights(images, 2, made.weights, NULL), bad, "and needs 2");
    assert_fails(imcl_blend(images, 3, NULL, made.output, NULL), bad, "weights is NULL");
    assert_fails(imcl_blend(images, 2, made.weights, made.output, NULL), bad, "and needs 2");
    imcl_fusion_params params = IMCL_FUSION_DEFAULTS;
    params.levels = 0;
    assert_fails(imcl_fuse(images, 2, made.output, &params), bad, "levels is 0");
    params.saturation = -1;
    assert_fails(imcl_fuse(images, 2, made.output, &params), bad, "exponent of saturation is -1");

    imcl_layout endless = imcl_layout_2d(IMCL_U8, 1 << 15, (1 << 15) + 1);
    endless.stride[0] = endless.stride[1] = 0;
    assert_ok(imcl_image_view(images[0], &endless, 0, &with_gap[0]));
    assert_fails(imcl_fuse(with_gap, 2, made.output, NULL), IMCL_ERROR_LIMIT, "2^30 pixels");
    imcl_image_release(with_gap[0]);
    release_scene(&made);
}

// Two flat frames, which take no memory, at the limit of 2^30 pixels.
static void the_largest_pictures(void **state) {
    static const int64_t widths[] = {1 << 15, 8, 1 << 28};
    skip_without_a_large_gpu(*state);
    const imcl_layout pair = imcl_layout_1d(IMCL_U8, 2);
    imcl_image *greys = image_holding(*state, &pair, (const uint8_t[]){40, 200});
    for (size_t i = 0; i < COUNT(widths); i++) {
        imcl_layout layout = imcl_layout_2d(IMCL_U8, widths[i], (1 << 30) / widths[i]);
        imcl_image *images[3] = {[2] = image_holding(*state, &layout, NULL)};
        layout.stride[0] = layout.stride[1] = 0;
        for (int k = 0; k < 2; k++)
            assert_ok(imcl_image_view(greys, &layout, k, &images[k]));
        assert_ok(imcl_fuse(images, 2, images[2], NULL));
        uint8_t *result = pixels_of(images[2]);
        assert_int_equal(result[0], 120);
        assert_int_equal(memcmp(result, result + 1, (1 << 30) - 1), 0);
        free(result);
        release_images(images, 3);
    }
    imcl_image_release(greys);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blending_the_weight_maps_is_fusing),
        cmocka_unit_test(own_weights_blend_over_one_level_or_all),
        cmocka_unit_test(any_strides_work),
        cmocka_unit_test(padded_rows_and_planes_work),
        cmocka_unit_test(the_output_may_be_a_frame),
        cmocka_unit_test(scratch_is_bounded_and_a_loop_allocates_once),
        cmocka_unit_test(what_is_not_finite_is_an_error),
        cmocka_unit_test(a_frame_that_differs_is_named),
        cmocka_unit_test(other_bad_arguments_are_named),
        cmocka_unit_test(the_largest_pictures),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
