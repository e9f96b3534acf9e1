// Fusion against the reference, and the properties that follow from its definition.
#include "support/fusion.h"

#include <math.h>

static const imcl_type u8[] = {IMCL_U8}, u16[] = {IMCL_U16}, f32[] = {IMCL_F32};
static const imcl_fusion_params mertens = IMCL_FUSION_DEFAULTS;

static imcl_fusion_params live_params(void) {
    imcl_fusion_params params = IMCL_FUSION_DEFAULTS;
    params.weighting = IMCL_WEIGHTING_LIVE;
    return params;
}

static void check_size(imcl_context *context, int64_t width, int64_t height, int count) {
    const imcl_layout layout = picture_layout(IMCL_U8, width, height, 3);
    const bracket frames = make_bracket(&layout, count, u8, 1, (uint64_t)width);
    check_fusion(context, &frames, IMCL_F32, &mertens);
    release_bracket(&frames);
}

static void check_sizes(imcl_context *context) {
    static const int chosen[][3] = {{1, 1, 2},     {1, 9, 3},     {7, 1, 2},     {2, 2, 2},
                                    {3, 3, 3},     {2, 700, 2},   {5, 333, 2},   {1100, 3, 4},
                                    {1040, 70, 3}, {515, 259, 2}, {256, 256, 2}, {133, 47, 32},
                                    {96, 40, 17}};
    for (size_t i = 0; i < COUNT(chosen); i++)
        check_size(context, chosen[i][0], chosen[i][1], chosen[i][2]);
    uint64_t seed = 1;
    for (int64_t width = 2; width < 70; width++)
        check_size(context, width, 2 + (int64_t)random_below(&seed, 40),
                   2 + (int)random_below(&seed, 4));
}

// A CPU's shapes are not forced on a GPU, which would reserve their large stacks for all its lanes.
static void any_size_matches_the_reference(void **state) {
    check_sizes(*state);
}

static void so_it_does_with_a_gpus_shapes(void **state) {
    skip_gpu_shapes_on_a_cpu(*state);
    imcl_context *context = shaped_context(*state, IMCL_SHAPES_GPU);
    check_sizes(context);
    imcl_context_release(context);
}

static void and_with_small_groups(void **state) {
    skip_gpu_shapes_on_a_cpu(*state);
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    params.shapes = IMCL_SHAPES_GPU;
    params.max_group_size = 64;
    imcl_context *context = context_beside(*state, &params);
    check_size(context, 420, 150, 5);
    imcl_context_release(context);
}

static void any_types_and_channels_match_the_reference(void **state) {
    skip_unless_sweeping(*state);
    static const imcl_type mixed[] = {IMCL_U16, IMCL_F32, IMCL_U8};
    const imcl_fusion_params live = live_params();
    const struct {
        const imcl_type *types;
        const imcl_fusion_params *params;
        int width, channels;
        imcl_type output;
    } cases[] = {
        {u8, &mertens, 160, 3, IMCL_U8},     {u8, &live, 160, 3, IMCL_U8},
        {u16, &mertens, 160, 3, IMCL_U16},   {f32, &mertens, 160, 3, IMCL_F32},
        {mixed, &mertens, 160, 3, IMCL_U16}, {u8, &mertens, 160, 4, IMCL_F32},
        {mixed, &live, 157, 4, IMCL_U16},    {u8, &mertens, 160, 1, IMCL_F32},
        {u16, &live, 157, 1, IMCL_U8},       {f32, &mertens, 157, 2, IMCL_F32},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const imcl_layout layout = picture_layout(IMCL_U8, cases[i].width, 91, cases[i].channels);
        const bracket frames =
            make_bracket(&layout, 3, cases[i].types, cases[i].types == mixed ? 3 : 1, i);
        check_fusion(*state, &frames, cases[i].output, cases[i].params);
        release_bracket(&frames);
    }
}

static void exponents_and_levels_match_the_reference(void **state) {
    static const double exponents[][3] = {{0, 0, 1}, {0, 0, 0}, {2, 0.5, 3}, {1, 1, 0}, {50, 1, 9}};
    static const int levels[] = {1, 2, 3, 5, 99};
    const imcl_layout layout = picture_layout(IMCL_U8, 160, 91, 3);
    const bracket frames = make_bracket(&layout, 4, u8, 1, 7);
    for (size_t i = 0; i < COUNT(exponents); i++) {
        imcl_fusion_params params = IMCL_FUSION_DEFAULTS;
        params.levels = levels[i];
        check_fusion(*state, &frames, IMCL_F32, &params);
        params.levels = 99;
        params.contrast = exponents[i][0];
        params.saturation = exponents[i][1];
        params.exposedness = exponents[i][2];
        check_fusion(*state, &frames, IMCL_F32, &params);
    }
    release_bracket(&frames);
}

static void equal_frames_give_that_frame_back(void **state) {
    const imcl_fusion_params live = live_params();
    const struct {
        const imcl_type *type;
        const imcl_fusion_params *params;
        int channels;
    } cases[] = {{u8, &mertens, 3}, {u8, &live, 3}, {u16, &mertens, 3}, {u8, &mertens, 4}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const imcl_layout layout = picture_layout(*cases[i].type, 160, 91, cases[i].channels);
        const bracket frames = make_bracket(&layout, 5, cases[i].type, 1, i);
        for (int k = 0; k < 4; k++)
            memcpy(frames.pixels[k], frames.pixels[4], imcl_layout_bytes(&layout));
        void *result = fused(*state, &frames, layout.type, cases[i].params);
        assert_memory_equal(result, frames.pixels[0], imcl_layout_bytes(&layout));
        free(result);
        release_bracket(&frames);
    }
}

static void the_order_of_the_frames_does_not_matter(void **state) {
    const imcl_layout layout = picture_layout(IMCL_U8, 160, 91, 3);
    const bracket frames = make_bracket(&layout, 5, u8, 1, 3);
    bracket shuffled = frames;
    for (int k = 0; k < 5; k++)
        shuffled.pixels[k] = frames.pixels[(2 * k + 3) % 5];
    float *first = fused(*state, &frames, IMCL_F32, NULL);
    float *second = fused(*state, &shuffled, IMCL_F32, NULL);
    for (size_t i = 0; i < imcl_layout_bytes(&layout); i++)
        assert_true(fabsf(first[i] - second[i]) < 2e-6F);
    free(first);
    free(second);
    release_bracket(&frames);
}

static void black_and_white_frames_give_their_mean(void **state) {
    const imcl_layout layout = picture_layout(IMCL_U8, 160, 91, 3);
    const bracket frames = make_bracket(&layout, 3, u8, 1, 0);
    const imcl_fusion_params both[] = {mertens, live_params()};
    for (int k = 0; k < 3; k++)
        memset(frames.pixels[k], k == 1 ? 255 : 0, imcl_layout_bytes(&layout));
    for (size_t i = 0; i < COUNT(both); i++) {
        uint8_t *result = fused(*state, &frames, IMCL_U8, &both[i]);
        for (size_t j = 0; j < imcl_layout_bytes(&layout); j++)
            assert_int_equal(result[j], 85);
        free(result);
    }
    release_bracket(&frames);
}

static void what_is_transparent_reaches_no_other_pixel(void **state) {
    const imcl_layout layout = picture_layout(IMCL_F32, 157, 91, 2);
    const bracket frames = make_bracket(&layout, 3, f32, 1, 5);
    const int64_t pixels = imcl_layout_pixels(&layout);
    float *before = fused(*state, &frames, IMCL_F32, NULL);
    for (int k = 0; k < 3; k++) {
        float *samples = frames.pixels[k];
        for (int64_t i = 0; i < pixels; i++)
            if (samples[2 * i + 1] == 0)
                samples[2 * i] = i % 2 ? NAN : 1e30F;
    }
    float *after = fused(*state, &frames, IMCL_F32, NULL);
    int64_t shown = 0;
    for (int64_t i = 0; i < pixels; i++) {
        shown += before[2 * i + 1] > 0;
        assert_true(before[2 * i + 1] == 0 || before[2 * i] == after[2 * i]);
    }
    assert_in_range(shown, pixels / 2, pixels - 1);
    free(before);
    free(after);
    release_bracket(&frames);
}

// In a frame whose channels bend against each other, grey has no contrast at all.
static void a_true_zero_of_contrast_is_zero(void **state) {
    const imcl_layout layout = picture_layout(IMCL_U16, 160, 91, 3);
    const bracket frames = make_bracket(&layout, 2, u16, 1, 0);
    uint64_t seed = 9;
    uint16_t *busy = frames.pixels[0];
    for (int64_t i = 0; i < imcl_layout_pixels(&layout); i++) {
        const uint64_t a = random_below(&seed, 100), b = random_below(&seed, 50);
        busy[3 * i] = (uint16_t)(587 * a + 114 * b);
        busy[3 * i + 1] = (uint16_t)(50000 - 299 * a);
        busy[3 * i + 2] = (uint16_t)(40000 - 299 * b);
    }
    memset(frames.pixels[1], 0, imcl_layout_bytes(&layout));
    uint16_t *result = fused(*state, &frames, IMCL_U16, NULL);
    for (int64_t i = 0; i < 3 * imcl_layout_pixels(&layout); i++)
        assert_true(abs(2 * result[i] - busy[i]) <= 1);
    free(result);
    release_bracket(&frames);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_size_matches_the_reference),
        cmocka_unit_test(so_it_does_with_a_gpus_shapes),
        cmocka_unit_test(and_with_small_groups),
        cmocka_unit_test(any_types_and_channels_match_the_reference),
        cmocka_unit_test(exponents_and_levels_match_the_reference),
        cmocka_unit_test(equal_frames_give_that_frame_back),
        cmocka_unit_test(the_order_of_the_frames_does_not_matter),
        cmocka_unit_test(black_and_white_frames_give_their_mean),
        cmocka_unit_test(what_is_transparent_reaches_no_other_pixel),
        cmocka_unit_test(a_true_zero_of_contrast_is_zero),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
