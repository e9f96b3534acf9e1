// Fails each OpenCL call and each allocation in turn, in the calls that are not operations.
#include "drivers/watch.h"
#include "support/folder.h"

#include <stdio.h>

enum { STEPS = 19 };

typedef struct errand {
    cl_command_queue queue;
    imcl_context_params params;
    imcl_context *context;
    imcl_image *created, *flipped, *wrapped, *on_host;
    imcl_profile *profile;
    imcl_lut *lut;
    cl_mem buffer;
    cl_event event;
    int32_t *pixels, host[8], read[4];
} errand;

static imcl_status take_step(errand *own, int step) {
    static const char cube[] = "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n";
    const imcl_layout line = imcl_layout_1d(IMCL_I32, 4);
    imcl_layout spread = line;
    spread.stride[0] *= 2;
    // clang-format off
    switch (step) {
    case 0: return imcl_context_adopt(own->queue, &own->params, &own->context);
    case 1: return imcl_image_create(own->context, &line, &own->created);
    case 2: return imcl_image_flip(own->created, 0, &own->flipped);
    case 3: return imcl_image_write(own->flipped, (const int32_t[]){4, 3, 2, 1});
    case 4: return imcl_image_wrap_buffer(own->context, &spread, own->buffer, 0, &own->wrapped);
    case 5: return imcl_image_wrap_host(own->context, &spread, own->host, &own->on_host);
    case 6: return imcl_convert(own->created, own->wrapped);
    case 7: return imcl_record_event(own->context, &own->event);
    case 8: return imcl_wait_for_event(own->context, own->event);
    case 9: return imcl_convert(own->wrapped, own->on_host);
    case 10: return imcl_convert(own->on_host, own->flipped);
    case 11: return imcl_image_read(own->created, own->read);
    case 12: return imcl_image_write(own->wrapped, own->read);
    case 13: return imcl_image_map(own->flipped, IMCL_WRITE, (void **)&own->pixels);
    case 14: return imcl_image_unmap(own->flipped);
    case 15: return imcl_image_read(own->wrapped, own->read);
    case 16: return imcl_profile_take(own->context, &own->profile);
    case 17: return imcl_lut_parse(cube, sizeof cube - 1, &own->lut);
    default: return imcl_finish(own->context);
    }
    // clang-format on
}

// A step that fails is tried again. It is false once the plan reaches past the last call.
static bool errand_survives(cl_command_queue queue, const char *cache_folder, failure plan) {
    const holdings before = watch_holdings();
    errand own = {queue, .params = IMCL_CONTEXT_DEFAULTS};
    own.params.profile = true;
    own.params.cache_folder = cache_folder;
    watch_fail(plan);
    for (int step = 0; step < STEPS; step++) {
        if (take_step(&own, step) != IMCL_OK) {
            assert_non_null(watch_stop_failing());
            assert_ok(take_step(&own, step));
        }
        while (!own.buffer)
            own.buffer =
                clCreateBuffer(imcl_context_cl(own.context), 0, sizeof own.host, NULL, NULL);
    }
    assert_memory_equal(own.read, ((const int32_t[]){4, 3, 2, 1}), sizeof own.read);
    clReleaseEvent(own.event);
    clReleaseMemObject(own.buffer);
    imcl_lut_release(own.lut);
    imcl_profile_release(own.profile);
    imcl_context_release(own.context);
    imcl_image *const images[] = {own.created, own.flipped, own.wrapped, own.on_host};
    for (size_t i = 0; i < COUNT(images); i++)
        imcl_image_release(images[i]);
    const char *failed = watch_stop_failing();
    if (watch_has_leaked(before, plan))
        fail_msg("it leaks when call %ld, of %s, fails", plan.call, failed);
    return failed != NULL;
}

static void sweep(imcl_context *context, bool is_cache_filled) {
    cl_command_queue queue = new_queue(context, CL_QUEUE_PROFILING_ENABLE);
    folder cache = make_folder();
    assert_false(errand_survives(queue, cache.path, (failure){0}));
    failure plan = {0, false, CL_OUT_OF_HOST_MEMORY};
    do {
        if (!is_cache_filled)
            remove_folder(&cache);
        plan.call++;
    } while (errand_survives(queue, cache.path, plan));
    assert_true(plan.call > 100);
    remove_folder(&cache);
    clReleaseCommandQueue(queue);
}

// A device that does not answer is passed over, so another may be chosen.
static void making_a_context_survives(void **state) {
    (void)state;
    const holdings before = watch_holdings();
    failure plan = {0, false, CL_OUT_OF_HOST_MEMORY};
    int errors = 0;
    for (const char *failed = ""; failed;) {
        imcl_context *context = NULL;
        plan.call++;
        watch_fail(plan);
        const imcl_status status = imcl_context_create(NULL, &context);
        failed = watch_stop_failing();
        assert_int_equal(status == IMCL_OK, context != NULL);
        assert_true(status == IMCL_OK || failed);
        errors += status != IMCL_OK;
        imcl_context_release(context);
        assert_false(watch_has_leaked(before, plan));
    }
    assert_true(errors > 20);
}

static void the_runtime_survives_while_it_fills_the_disk_cache(void **state) {
    sweep(*state, false);
}

static void the_runtime_survives_while_it_reads_the_disk_cache(void **state) {
    sweep(*state, true);
}

static void assert_states_both_sizes(const imcl_context *context, const char *needed) {
    char has[64];
    snprintf(has, sizeof has, "has %llu bytes",
             (unsigned long long)imcl_context_device(context)->memory_bytes);
    assert_non_null(strstr(imcl_last_error(), needed));
    assert_non_null(strstr(imcl_last_error(), has));
}

// A driver may say so when the buffer is made, filled or first used.
static void out_of_memory_says_what_is_needed_and_what_there_is(void **state) {
    static int32_t pixels[1000];
    const imcl_layout line = imcl_layout_1d(IMCL_I32, COUNT(pixels));
    imcl_context *context = copying_context(*state);
    imcl_image *image = image_around(context, &line, pixels);
    assert_ok(add_to(image, 1));
    int stated = 0;
    for (failure plan = {1, true, CL_MEM_OBJECT_ALLOCATION_FAILURE};; plan.call++) {
        imcl_context_trim(context);
        watch_fail(plan);
        const imcl_status status = add_to(image, 1);
        const char *failed = watch_stop_failing();
        if (!failed)
            break;
        assert_int_equal(status, IMCL_ERROR_MEMORY);
        if (strstr(failed, "Buffer") || strstr(failed, "NDRange")) {
            assert_states_both_sizes(*state, "needs 4000 bytes");
            stated++;
        } else if (strstr(failed, "alloc")) {
            assert_non_null(strstr(imcl_last_error(), "bytes are needed"));
        }
    }
    assert_int_equal(stated, 4);
    imcl_image_release(image);
    imcl_context_release(context);
}

static void a_transfer_that_finds_no_memory_gets_the_pools(void **state) {
    int32_t pixels[4] = {0};
    const imcl_layout line = imcl_layout_1d(IMCL_I32, COUNT(pixels));
    imcl_image *on_host = image_around(*state, &line, pixels);
    imcl_image *image = image_holding(*state, &line, NULL);
    assert_ok(add_to(on_host, 7));
    assert_true(imcl_context_usage(*state).pooled_bytes > 0);
    watch_fail((failure){1, false, CL_MEM_OBJECT_ALLOCATION_FAILURE});
    assert_ok(imcl_image_write(image, pixels));
    assert_string_equal(watch_stop_failing(), "clEnqueueWriteBuffer");
    assert_int_equal(imcl_context_usage(*state).pooled_bytes, 0);
    assert_image_holds(image, (const int32_t[]){7, 7, 7, 7});
    imcl_image_release(on_host);
    imcl_image_release(image);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_runtime_survives_while_it_fills_the_disk_cache),
        cmocka_unit_test(the_runtime_survives_while_it_reads_the_disk_cache),
        cmocka_unit_test(making_a_context_survives),
        cmocka_unit_test(a_transfer_that_finds_no_memory_gets_the_pools),
        cmocka_unit_test(out_of_memory_says_what_is_needed_and_what_there_is),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
