// The distance transform over each pixel type and kind of image; its memory; its refusals.
#include "reference/convert.h"
#include "support/distance.h"
#include "support/images.h"

#include <math.h>

enum { WIDTH = 64, HEIGHT = 19, DEPTH = 11, VOXELS = WIDTH * HEIGHT * DEPTH };

// A mask, and its signed transform as packed images give it.
typedef struct sample {
    imcl_layout grid;
    imcl_distance_params params;
    uint8_t mask[VOXELS];
    float distances[VOXELS];
    int32_t nearest[3 * VOXELS];
} sample;

static const sample *make_sample(imcl_context *context) {
    static sample made;
    made.grid = imcl_layout_3d(IMCL_U8, WIDTH, HEIGHT, DEPTH);
    made.params = (imcl_distance_params){sizeof made.params, .is_signed = true};
    uint8_t *pixels = draw_mask(&(distance_case){made.grid, .pattern = SHELL});
    memcpy(made.mask, pixels, VOXELS);
    free(pixels);
    const imcl_layout lengths = imcl_layout_like(&made.grid, IMCL_F32, 1);
    const imcl_layout sites = imcl_layout_like(&made.grid, IMCL_I32, 3);
    imcl_image *images[] = {image_around(context, &made.grid, made.mask),
                            image_around(context, &lengths, made.distances),
                            image_around(context, &sites, made.nearest)};
    assert_ok(imcl_distance(images[0], images[1], images[2], &made.params));
    for (size_t i = 0; i < COUNT(images); i++)
        imcl_image_release(images[i]);

    static double squares[VOXELS];
    const distance_result result = {IMCL_F32, made.distances, made.nearest};
    assert_true(reference_distance_by_lines(&made.grid, made.mask, &made.params, squares));
    assert_int_equal(
        reference_distance_first_error(&made.grid, made.mask, &made.params, squares, &result), -1);
    return &made;
}

// Releases the images.
static void check_sample(const sample *wanted, imcl_image *mask, imcl_image *distances,
                         imcl_image *nearest) {
    assert_ok(imcl_distance(mask, distances, nearest, &wanted->params));
    assert_image_holds(distances, wanted->distances);
    if (nearest)
        assert_image_holds(nearest, wanted->nearest);
    imcl_image_release(mask);
    imcl_image_release(distances);
    imcl_image_release(nearest);
}

static void any_non_zero_value_of_any_type_is_foreground(void **state) {
    skip_unless_sweeping(*state);
    static const long double values[] = {1, 256, -1, 0x1p32, 0x1p-140L, NAN, -0x1p63, 0x1p-1070L};
    static uint64_t pixels[VOXELS];
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    params.allow_fp64 = false;
    imcl_context *context = context_beside(*state, &params);
    const sample *wanted = make_sample(context);
    for (imcl_type type = IMCL_U8; type <= IMCL_F64; type++) {
        for (size_t i = 0; i < VOXELS; i++) {
            const long double zero = i % 2 ? -0.0 : 0.0;
            if (reference_store(type, pixels, i, wanted->mask[i] ? values[i % 8] : zero) == 0 &&
                wanted->mask[i])
                reference_store(type, pixels, i, 1);
        }
        const imcl_layout layout = imcl_layout_like(&wanted->grid, type, 1);
        imcl_image *mask = image_holding(context, &layout, pixels), *distances = NULL;
        assert_ok(imcl_image_create_like(mask, IMCL_F32, &distances));
        check_sample(wanted, mask, distances, NULL);
    }
    imcl_context_release(context);
}

static void any_strides_give_the_same_result(void **state) {
    static int32_t host[3][5 * VOXELS];
    const sample *wanted = make_sample(*state);
    const imcl_layout *grid = &wanted->grid;
    uint64_t seed = 9;
    for (int round = 0; round < 30; round++) {
        imcl_image *mask = tangled_image(*state, *grid, host[0], &seed);
        assert_ok(imcl_image_write(mask, wanted->mask));
        check_sample(wanted, mask,
                     tangled_image(*state, imcl_layout_like(grid, IMCL_F32, 1), host[1], &seed),
                     tangled_image(*state, imcl_layout_like(grid, IMCL_I32, 3), host[2], &seed));
    }
}

static void the_outputs_may_interleave_and_replace_the_mask(void **state) {
    static int32_t records[VOXELS][4];
    const sample *wanted = make_sample(*state);
    const imcl_layout whole = imcl_layout_like(&wanted->grid, IMCL_I32, 4);
    imcl_layout bytes = whole, lengths = whole, sites = whole;
    bytes.type = IMCL_U8;
    lengths.type = IMCL_F32;
    bytes.channels = lengths.channels = 1;
    sites.channels = 3;
    imcl_image *parents[] = {image_holding(*state, &whole, NULL),
                             image_around(*state, &whole, records)};
    for (size_t i = 0; i < COUNT(parents); i++) {
        imcl_image *mask = NULL, *distances = NULL, *nearest = NULL;
        assert_ok(imcl_image_view(parents[i], &bytes, 0, &mask));
        assert_ok(imcl_image_view(parents[i], &lengths, 0, &distances));
        assert_ok(imcl_image_view(parents[i], &sites, 0, &nearest));
        assert_fails(imcl_distance(mask, distances, nearest, NULL), IMCL_ERROR_ARGUMENT, "overlap");
        imcl_image_release(nearest);
        assert_ok(imcl_image_view(parents[i], &sites, 4, &nearest));
        assert_ok(imcl_image_write(mask, wanted->mask));
        check_sample(wanted, mask, distances, nearest);
        imcl_image_release(parents[i]);
    }
}

static imcl_image *in_buffer(imcl_context *context, const imcl_layout *layout, cl_mem_flags flags) {
    cl_mem buffer =
        clCreateBuffer(imcl_context_cl(context), flags, imcl_layout_bytes(layout), NULL, NULL);
    imcl_image *image = NULL;
    assert_ok(imcl_image_wrap_buffer(context, layout, buffer, 0, &image));
    clReleaseMemObject(buffer);
    return image;
}

static void a_buffers_flags_are_respected(void **state) {
    const sample *wanted = make_sample(*state);
    const imcl_layout lengths = imcl_layout_like(&wanted->grid, IMCL_F32, 1);
    imcl_image *mask = in_buffer(*state, &wanted->grid, CL_MEM_READ_ONLY);
    imcl_image *locked = in_buffer(*state, &lengths, CL_MEM_READ_ONLY);
    assert_ok(imcl_image_write(mask, wanted->mask));
    assert_fails(imcl_distance(mask, locked, NULL, NULL), IMCL_ERROR_ARGUMENT, "CL_MEM_READ_ONLY");
    imcl_image_release(locked);
    check_sample(wanted, mask, in_buffer(*state, &lengths, CL_MEM_WRITE_ONLY), NULL);
}

static void coordinates_come_in_three_widths(void **state) {
    const imcl_layout line = imcl_layout_1d(IMCL_U8, 3);
    imcl_image *mask = image_holding(*state, &line, (uint8_t[]){0, 1, 0}), *nearest = NULL;
    assert_ok(imcl_image_create_like(mask, IMCL_I16, &nearest));
    assert_ok(imcl_distance(mask, NULL, nearest, NULL));
    assert_image_holds(nearest, (int16_t[]){0, 0, 2});
    imcl_image_release(nearest);
    assert_ok(imcl_image_create_like(mask, IMCL_I64, &nearest));
    assert_ok(imcl_image_write(mask, (uint8_t[]){1, 1, 1}));
    assert_ok(imcl_distance(mask, NULL, nearest, NULL));
    assert_image_holds(nearest, (int64_t[]){-1, -1, -1});
    imcl_image_release(nearest);
    imcl_image_release(mask);
}

static void scratch_is_small_and_a_warm_call_builds_and_allocates_nothing(void **state) {
    imcl_context *context = context_beside(*state, NULL);
    const imcl_layout grids[] = {imcl_layout_3d(IMCL_U8, 301, 370, 316),
                                 imcl_layout_3d(IMCL_U8, 300, 360, 310)};
    imcl_usage before = {0};
    for (size_t i = 0; i < COUNT(grids); i++) {
        imcl_image *mask = image_holding(context, &grids[i], NULL), *distances = NULL;
        assert_ok(imcl_image_create_like(mask, IMCL_F32, &distances));
        before = imcl_context_usage(context);
        imcl_call_begin(context, IMCL_CALL_PREPARE);
        assert_ok(imcl_call_end(context, imcl_distance(mask, distances, NULL, NULL)));
        assert_in_range(imcl_context_usage(context).scratch_bytes, 1, imcl_layout_bytes(&grids[i]));
        imcl_image_release(mask);
        imcl_image_release(distances);
    }
    assert_int_equal(imcl_context_usage(context).programs, before.programs);
    assert_int_equal(imcl_context_usage(context).allocations, before.allocations);
    imcl_context_release(context);
}

// The layouts' memory is never touched, since the call is refused first.
static imcl_status try_layouts(imcl_context *context, imcl_layout mask, imcl_layout output,
                               bool is_nearest) {
    static char nothing;
    imcl_image *in = image_around(context, &mask, &nothing);
    imcl_image *out = image_around(context, &output, &nothing);
    const imcl_status status =
        imcl_distance(in, is_nearest ? NULL : out, is_nearest ? out : NULL, NULL);
    imcl_image_release(in);
    imcl_image_release(out);
    return status;
}

static imcl_status try_mask(imcl_context *context, imcl_layout mask) {
    return try_layouts(context, mask, imcl_layout_like(&mask, IMCL_F32, 1), false);
}

static void bad_arguments_are_refused_with_their_cause(void **state) {
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    params.allow_fp64 = false;
    params.max_buffer_bytes = 1 << 20;
    imcl_context *context = context_beside(*state, &params);
    imcl_layout grid = imcl_layout_3d(IMCL_U8, 512, 512, 300);
    assert_fails(try_layouts(context, grid, imcl_layout_3d(IMCL_F32, 512, 512, 299), false),
                 IMCL_ERROR_ARGUMENT, "distance: output is 512x512x299, input is 512x512x300");
    assert_fails(try_layouts(context, grid, grid, false), IMCL_ERROR_ARGUMENT, "output is u8");
    assert_fails(try_layouts(context, grid, imcl_layout_like(&grid, IMCL_F64, 1), false),
                 IMCL_ERROR_UNSUPPORTED, "no fp64");
    assert_fails(try_layouts(context, grid, imcl_layout_like(&grid, IMCL_I32, 2), true),
                 IMCL_ERROR_ARGUMENT, "has 2 channels and needs 3");
    assert_fails(try_layouts(context, grid, imcl_layout_like(&grid, IMCL_U32, 3), true),
                 IMCL_ERROR_ARGUMENT, "nearest is u32");
    assert_fails(
        try_layouts(context, imcl_layout_1d(IMCL_U8, 32769), imcl_layout_1d(IMCL_I16, 32769), true),
        IMCL_ERROR_ARGUMENT, "too narrow");
    assert_fails(try_mask(context, imcl_layout_like(&grid, IMCL_U8, 3)), IMCL_ERROR_ARGUMENT,
                 "3 channels");
    assert_fails(try_mask(context, imcl_layout_1d(IMCL_U8, 1 << 20)), IMCL_ERROR_MEMORY,
                 "allows 1048576");
    assert_fails(try_mask(context, imcl_layout_1d(IMCL_U8, (1 << 29) + 1)), IMCL_ERROR_LIMIT,
                 "2^29");
    assert_fails(try_mask(context, imcl_layout_3d(IMCL_U8, 4096, 4096, 2049)), IMCL_ERROR_LIMIT,
                 "2^35");
    grid.spacing[2] = 1e10;
    assert_fails(try_mask(context, grid), IMCL_ERROR_LIMIT, "from 1 to 1e+10");

    const imcl_layout line = imcl_layout_1d(IMCL_F32, 4);
    imcl_image *ours = image_holding(context, &line, NULL);
    imcl_image *theirs = image_holding(*state, &line, NULL);
    assert_fails(imcl_distance(ours, theirs, NULL, NULL), IMCL_ERROR_ARGUMENT, "another context");
    assert_fails(imcl_distance(ours, NULL, NULL, NULL), IMCL_ERROR_ARGUMENT, "both outputs");
    assert_fails(imcl_distance(NULL, ours, NULL, NULL), IMCL_ERROR_ARGUMENT, "mask is NULL");
    imcl_image_release(ours);
    imcl_image_release(theirs);
    make_sample(context); // the context still works
    imcl_context_release(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_non_zero_value_of_any_type_is_foreground),
        cmocka_unit_test(any_strides_give_the_same_result),
        cmocka_unit_test(the_outputs_may_interleave_and_replace_the_mask),
        cmocka_unit_test(a_buffers_flags_are_respected),
        cmocka_unit_test(coordinates_come_in_three_widths),
        cmocka_unit_test(scratch_is_small_and_a_warm_call_builds_and_allocates_nothing),
        cmocka_unit_test(bad_arguments_are_refused_with_their_cause),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
