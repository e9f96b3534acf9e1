// Fails each OpenCL call and each allocation of each operation in turn.
#include "drivers/watch.h"
#include "faults/tour.h"

static const failure once = {1, false, CL_OUT_OF_RESOURCES};
static const failure for_good = {1, true, CL_MEM_OBJECT_ALLOCATION_FAILURE};

// A failure may pass unreported only if the library has a way around it.
static bool has_way_around(const char *function) {
    return strstr(function, "clRelease") ||
           strstr("clCreateBuffer clEnqueueUnmapMemObject clGetDeviceInfo", function);
}

static void assert_names_cause(imcl_status status) {
    assert_true(status == IMCL_ERROR_MEMORY || status == IMCL_ERROR_DEVICE);
    assert_non_null(
        strstr(imcl_last_error(), status == IMCL_ERROR_MEMORY ? "out of " : "OpenCL error"));
}

// It is false once the plan reaches past the last call.
static bool survives(const stop *wanted, workload *work, cl_command_queue queue, failure plan) {
    const holdings before = watch_holdings();
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    params.profile = work->is_on_host;
    imcl_context *context = NULL;
    assert_ok(imcl_context_adopt(queue, &params, &context));
    assert_true(workload_open(work, context));

    watch_fail(plan);
    imcl_status status = work->operation->run(work);
    if (status == IMCL_OK)
        status = imcl_finish(context);
    const char *failed = watch_stop_failing();

    const bool only_bought_speed =
        strstr(wanted->name, "lookup") && failed && strncmp(failed, "cl", 2) != 0;
    if (status != IMCL_OK)
        assert_names_cause(status);
    else if (failed && (plan.persists || !(has_way_around(failed) || only_bought_speed)))
        fail_msg("%s overlooks that call %ld, of %s, fails", wanted->name, plan.call, failed);
    uint64_t inputs = 0;
    assert_true(workload_digest_inputs(work, &inputs) && workload_fetch(work));
    assert_int_equal(inputs, wanted->inputs);
    if (status == IMCL_OK ? workload_digest(work) != wanted->results : !gives_results(wanted, work))
        fail_msg("%s is wrong after call %ld, of %s, fails", wanted->name, plan.call, failed);
    workload_close(work);
    imcl_context_release(context);
    if (watch_has_leaked(before, plan))
        fail_msg("%s leaks when call %ld, of %s, fails", wanted->name, plan.call, failed);
    return failed != NULL;
}

static void sweep(const tour *all, cl_command_queue queue, bool is_on_host, failure plan) {
    for (size_t i = 0; i < all->count; i++) {
        workload work = all->stops[i].work;
        work.is_on_host = is_on_host;
        for (plan.call = 1; survives(&all->stops[i], &work, queue, plan);)
            plan.call++;
        assert_true(plan.call > 10);
    }
}

static void operations_survive_each_call_failing_for_good(void **state) {
    const tour *all = *state;
    sweep(all, imcl_context_queue(all->context), false, for_good);
}

// Host images, profiling and a queue that is out of order each add calls.
static void operations_survive_each_call_failing_once(void **state) {
    const tour *all = *state;
    cl_command_queue queue =
        new_queue(all->context, CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    assert_non_null(queue);
    sweep(all, queue, true, once);
    clReleaseCommandQueue(queue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operations_survive_each_call_failing_for_good),
        cmocka_unit_test(operations_survive_each_call_failing_once),
    };
    return cmocka_run_group_tests(tests, open_shared_tour, close_tour);
}
