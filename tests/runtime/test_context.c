#include "support/distance.h"

#include <stdio.h>

static const int32_t start[4] = {1, 2, 3, 4};

static imcl_image *four_numbers(imcl_context *context) {
    const imcl_layout layout = imcl_layout_1d(IMCL_I32, 4);
    return image_holding(context, &layout, start);
}

static cl_uint references_to(cl_command_queue queue) {
    cl_uint count = 0;
    clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof count, &count, NULL);
    return count;
}

static void adopting_holds_the_queue_until_the_last_image_goes(void **state) {
    cl_command_queue queue = new_queue(*state, 0);
    const cl_uint before = references_to(queue);
    imcl_context *context = NULL;
    assert_ok(imcl_context_adopt(queue, NULL, &context));
    assert_ptr_equal(imcl_context_queue(context), queue);
    assert_ptr_equal(imcl_context_cl(context), imcl_context_cl(*state));
    const imcl_layout layout = imcl_layout_1d(IMCL_I32, 4);
    imcl_image *image = image_holding(context, &layout, NULL);
    imcl_context_release(context);
    assert_int_equal(references_to(queue), before + 1);
    imcl_image_release(image);
    assert_int_equal(references_to(queue), before);
    clReleaseCommandQueue(queue);
}

static void an_out_of_order_queue_is_kept_in_order(void **state) {
    cl_command_queue queue = new_queue(*state, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    if (!queue)
        skip();
    imcl_context *context = NULL;
    assert_ok(imcl_context_adopt(queue, NULL, &context));
    clReleaseCommandQueue(queue);
    check_distance(context,
                   &(distance_case){imcl_layout_3d(IMCL_U8, 90, 80, 70), .pattern = SHELL});
    imcl_context_release(context);
}

static void events_order_work_without_blocking(void **state) {
    imcl_image *image = four_numbers(*state);
    cl_event gate = clCreateUserEvent(imcl_context_cl(*state), NULL), done = NULL;
    assert_ok(add_to(image, 0));
    assert_ok(imcl_wait_for_event(*state, gate));
    assert_ok(add_to(image, 10));
    assert_ok(imcl_record_event(*state, &done));

    cl_int progress = CL_COMPLETE;
    clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof progress, &progress, NULL);
    clSetUserEventStatus(gate, CL_COMPLETE);
    assert_int_not_equal(progress, CL_COMPLETE);
    assert_int_equal(clWaitForEvents(1, &done), CL_SUCCESS);
    assert_image_holds(image, (int32_t[]){11, 12, 13, 14});
    clReleaseEvent(gate);
    clReleaseEvent(done);
    imcl_image_release(image);
}

static void profiling_adds_up_each_kernel(void **state) {
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    params.profile = true;
    imcl_context *context = NULL;
    imcl_profile *profile = NULL;
    assert_fails(imcl_profile_take(*state, &profile), IMCL_ERROR_STATE, "without `profile`");
    assert_fails(imcl_context_adopt(imcl_context_queue(*state), &params, &context),
                 IMCL_ERROR_ARGUMENT, "CL_QUEUE_PROFILING_ENABLE");

    assert_ok(imcl_context_create(&params, &context));
    imcl_image *image = four_numbers(context);
    for (int i = 0; i < 300; i++)
        assert_ok(add_to(image, 1));
    assert_ok(imcl_convert(image, image));
    assert_ok(imcl_profile_take(context, &profile));
    assert_int_equal(imcl_profile_count(profile), 2);
    assert_string_equal(imcl_profile_at(profile, 0)->name, "add");
    assert_int_equal(imcl_profile_at(profile, 0)->launches, 300);
    assert_true(imcl_profile_at(profile, 0)->seconds > 0);
    assert_string_equal(imcl_profile_at(profile, 1)->name, "convert_pixels");
    assert_null(imcl_profile_at(profile, 2));
    imcl_profile_release(profile);

    assert_ok(imcl_profile_take(context, &profile));
    assert_int_equal(imcl_profile_count(profile), 0);
    imcl_profile_release(profile);
    imcl_image_release(image);
    imcl_context_release(context);
}

static void keep_latest(void *user, imcl_log_level level, const char *message) {
    snprintf(user, 1024, "%d %s", level, message);
}

static void the_log_goes_to_the_callback(void **state) {
    char latest[1024] = "";
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    params.log = keep_latest;
    params.log_user = latest;
    imcl_context *context = context_beside(*state, &params);
    assert_non_null(strstr(latest, imcl_context_device(context)->name));
    imcl_image *image = four_numbers(context);
    assert_ok(add_to(image, 1));
    assert_non_null(strstr(latest, "1 built add"));
    imcl_image_release(image);
    imcl_context_release(context);
}

static void params_carry_their_size(void **state) {
    imcl_context *context = NULL;
    imcl_context_params params = {0};
    assert_fails(imcl_context_create(&params, &context), IMCL_ERROR_ARGUMENT, "_DEFAULTS");
    params.struct_size = sizeof params + 8;
    assert_fails(imcl_context_create(&params, &context), IMCL_ERROR_ARGUMENT, "_DEFAULTS");

    // As from an older header: the fields that it lacks keep their defaults.
    params.struct_size = offsetof(imcl_context_params, max_group_size);
    params.copy_threads = 1;
    context = context_beside(*state, &params);
    assert_false(imcl_context_device(context)->has_fp64);
    assert_int_equal(imcl_context_device(context)->max_group_size,
                     imcl_context_device(*state)->max_group_size);
    imcl_context_release(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(adopting_holds_the_queue_until_the_last_image_goes),
        cmocka_unit_test(an_out_of_order_queue_is_kept_in_order),
        cmocka_unit_test(events_order_work_without_blocking),
        cmocka_unit_test(profiling_adds_up_each_kernel),
        cmocka_unit_test(the_log_goes_to_the_callback),
        cmocka_unit_test(params_carry_their_size),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
