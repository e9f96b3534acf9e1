#include "support/support.h"

static const imcl_kernel sum = {
    "  #  include <imcl/common/convert.cl>\r\n"
    "#include \"imcl/common/image.cl\"\n"
    "kernel void sum(IMCL_IMAGE(out), IMCL_IMAGE(unused), global int *spare, local int *shared,\n"
    "                int a, uint b, long c, float d, int2 e) {\n"
    "    shared[0] = spare[0] = a + b + (c >> 32) + IMCL_CONVERT(char, d) + e.y + OFFSET + "
    "__LINE__;\n"
    "    IMCL_PIXEL(int, IMCL_OPEN(out), 0, 0, 0) = shared[0] + (unused_buffer != 0);\n"
    "}",
    "-DOFFSET=100000", "sum"};

static imcl_status launch_sum(imcl_image *out, const imcl_kernel *kernel, size_t local_bytes,
                              size_t group, size_t arg_count) {
    imcl_context *context = imcl_image_context(out);
    const cl_int2 pair = {{0, 10000}};
    cl_mem spare = NULL;
    imcl_call_begin(context, IMCL_CALL_RUN);
    assert_ok(imcl_scratch(context, 4, &spare));
    const imcl_arg args[] = {imcl_arg_image(out, IMCL_DISCARD),
                             imcl_arg_image(NULL, IMCL_READ),
                             imcl_arg_buffer(spare),
                             imcl_arg_local(local_bytes),
                             imcl_arg_i32(-1),
                             imcl_arg_u32(21),
                             imcl_arg_i64(INT64_C(3000) << 32),
                             imcl_arg_f32(1e9F),
                             imcl_arg_bytes(&pair, sizeof pair)};
    const imcl_grid grid = {{1}, {group}};
    return imcl_call_end(context, imcl_launch(context, kernel, &grid, args, arg_count));
}

static void a_kernel_gets_its_includes_defines_and_arguments(void **state) {
    imcl_context *context = context_beside(*state, NULL);
    int32_t total = 0;
    const imcl_layout one = imcl_layout_1d(IMCL_I32, 1);
    imcl_image *out = image_around(context, &one, &total);
    assert_ok(imcl_kernel_build(context, &sum));
    assert_int_equal(imcl_context_usage(context).programs, 1);
    assert_ok(launch_sum(out, &sum, 4, 1, 9));
    assert_int_equal(total, 113147 + 5);
    assert_int_equal(imcl_context_usage(context).programs, 1);

    assert_ok(launch_sum(out, &(imcl_kernel){sum.source, "-DOFFSET=0", "sum"}, 4, 0, 9));
    assert_int_equal(total, 13147 + 5);
    assert_int_equal(imcl_context_usage(context).programs, 2);
    imcl_image_release(out);
    imcl_context_release(context);
}

static void launches_past_the_limits_are_refused(void **state) {
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    params.max_group_size = 4;
    params.max_local_bytes = 1024;
    imcl_context *context = context_beside(*state, &params);
    int32_t total = 7;
    const imcl_layout one = imcl_layout_1d(IMCL_I32, 1);
    imcl_image *out = image_around(context, &one, &total);
    assert_fails(launch_sum(out, &sum, 2048, 1, 9), IMCL_ERROR_LIMIT, "2048 bytes of local memory");
    assert_fails(launch_sum(out, &sum, 4, 8, 9), IMCL_ERROR_LIMIT, "8 items in a group");
    assert_fails(launch_sum(out, &sum, 4, 1, 8), IMCL_ERROR_ARGUMENT, "11 parameters");
    assert_int_equal(total, 7);
    imcl_image_release(out);
    imcl_context_release(context);
}

static void a_build_error_names_its_cause(void **state) {
    const imcl_kernel broken = {"#include \"imcl/common/image.cl\"\n\n"
                                "kernel void broken(global int *out) { *out = missing; }",
                                NULL, "broken"};
    assert_fails(imcl_kernel_build(*state, &broken), IMCL_ERROR_BUILD, "missing");
    assert_fails(imcl_kernel_build(*state, &(imcl_kernel){sum.source, sum.defines, "other"}),
                 IMCL_ERROR_ARGUMENT, "no such kernel");
}

static void borrow_two(imcl_context *context, size_t first, size_t second) {
    cl_mem buffers[2] = {NULL, NULL};
    imcl_call_begin(context, IMCL_CALL_RUN);
    assert_ok(imcl_scratch(context, first, &buffers[0]));
    assert_ok(imcl_scratch(context, second, &buffers[1]));
    assert_ptr_not_equal(buffers[0], buffers[1]);
    assert_ok(imcl_call_end(context, IMCL_OK));
    assert_int_equal(imcl_context_usage(context).scratch_bytes, first + second);
}

static void the_pool_reuses_its_blocks_and_does_not_pile_up(void **state) {
    imcl_context *context = context_beside(*state, NULL);
    cl_mem buffer = NULL;
    assert_fails(imcl_scratch(context, 1, &buffer), IMCL_ERROR_STATE, "imcl_call_begin");
    for (size_t bytes = 100; bytes <= 1000; bytes += 100)
        borrow_two(context, bytes, 2 * bytes);
    const imcl_usage warm = imcl_context_usage(context);
    assert_in_range(warm.pooled_bytes, 3000, 4000);
    borrow_two(context, 2000, 1000);
    borrow_two(context, 5, 1500);
    assert_int_equal(imcl_context_usage(context).allocations, warm.allocations);
    imcl_context_trim(context);
    assert_int_equal(imcl_context_usage(context).pooled_bytes, 0);

    borrow_two(context, 10, 20);
    imcl_call_begin(context, IMCL_CALL_RUN);
    imcl_call_end(context, IMCL_ERROR_MEMORY);
    assert_int_equal(imcl_context_usage(context).pooled_bytes, 0);
    imcl_context_release(context);
}

static void a_call_moves_a_host_image_once_and_not_at_all_if_it_fails(void **state) {
    imcl_context *context = context_beside(*state, NULL);
    int32_t value = 1;
    const imcl_layout one = imcl_layout_1d(IMCL_I32, 1);
    imcl_image *image = image_around(context, &one, &value);
    imcl_call_begin(context, IMCL_CALL_RUN);
    assert_ok(add_to(image, 10));
    assert_ok(imcl_call_end(context, add_to(image, 100)));
    assert_int_equal(value, 111);
    assert_int_equal(imcl_context_usage(context).uploaded_bytes, 4);
    assert_int_equal(imcl_context_usage(context).downloaded_bytes, 4);

    imcl_call_begin(context, IMCL_CALL_RUN);
    assert_ok(add_to(image, 10));
    assert_int_equal(imcl_call_end(context, IMCL_ERROR_STATE), IMCL_ERROR_STATE);
    assert_int_equal(value, 111);
    imcl_image_release(image);
    imcl_context_release(context);
}

static void preparing_builds_and_reserves_but_changes_no_pixel(void **state) {
    imcl_context *context = context_beside(*state, NULL);
    float line[3] = {0, 7, 7};
    const imcl_layout layout = imcl_layout_1d(IMCL_F32, 3);
    imcl_image *image = image_around(context, &layout, line);
    imcl_call_begin(context, IMCL_CALL_PREPARE);
    assert_ok(imcl_call_end(context, imcl_distance(image, image, NULL, NULL)));
    assert_true(line[2] == 7);
    const imcl_usage prepared = imcl_context_usage(context);

    assert_ok(imcl_distance(image, image, NULL, NULL));
    assert_true(line[2] == 2);
    assert_int_equal(imcl_context_usage(context).programs, prepared.programs);
    assert_int_equal(imcl_context_usage(context).allocations, prepared.allocations);
    imcl_image_release(image);
    imcl_context_release(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_gets_its_includes_defines_and_arguments),
        cmocka_unit_test(launches_past_the_limits_are_refused),
        cmocka_unit_test(a_build_error_names_its_cause),
        cmocka_unit_test(the_pool_reuses_its_blocks_and_does_not_pile_up),
        cmocka_unit_test(a_call_moves_a_host_image_once_and_not_at_all_if_it_fails),
        cmocka_unit_test(preparing_builds_and_reserves_but_changes_no_pixel),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
