// Every operation on too little memory, and each call of the ways around that failing in turn.
#include "drivers/watch.h"
#include "faults/tour.h"
#include "support/slabs.h"

static imcl_status run_and_wait(workload *work) {
    const imcl_status status = workload_run(work);
    return status == IMCL_OK ? imcl_finish(imcl_image_context(work->input)) : status;
}

static void assert_is_right(workload *work, const char *name) {
    if (!workload_fetch(work) || !workload_is_right(work))
        fail_msg("%s is wrong", name);
}

// Takes all of the context's memory but `left` bytes.
static imcl_image *ballast_for(imcl_context *context, uint64_t left) {
    imcl_image *image = NULL;
    const imcl_layout all =
        imcl_layout_1d(IMCL_U8, (int64_t)imcl_context_device(context)->memory_bytes + 1);
    assert_fails(imcl_image_create(context, &all, &image), IMCL_ERROR_MEMORY, "out of");
    const char *held = strstr(imcl_last_error(), "hold ");
    const int64_t bytes =
        all.size[0] - 1 - (held ? strtoll(held + strlen("hold "), NULL, 10) : 0) - (int64_t)left;
    const imcl_layout rest = imcl_layout_1d(IMCL_U8, bytes);
    return image_holding(context, &rest, NULL);
}

// Memory can run out at any of an operation's buffers, and the rest of it then only measures.
static void operations_say_how_much_they_lack(void **state) {
    const tour *all = *state;
    for (const stop *each = all->stops; each < all->stops + all->count; each++) {
        progress_log log;
        imcl_context *context = limited_context(all->context, 1 << 26, &log);
        workload work = each->work;
        assert_true(workload_open(&work, context));
        assert_ok(run_and_wait(&work));
        const uint64_t used = imcl_context_usage(context).scratch_bytes;
        for (uint64_t left = used * 7 / 8; left > 16; left = left * 7 / 8) {
            imcl_image *ballast = ballast_for(context, left);
            if (run_and_wait(&work) == IMCL_OK) {
                assert_is_right(&work, each->name);
            } else {
                const char *needs = strstr(imcl_last_error(), "out of device memory; it needs ");
                if (!needs || strtoull(strpbrk(needs, "0123456789"), NULL, 10) <= left * 3 / 4)
                    fail_msg("%s, with %llu bytes: %s", each->name, (unsigned long long)left,
                             imcl_last_error());
            }
            imcl_image_release(ballast);
        }
        assert_true(gives_results(each, &work));
        workload_close(&work);
        imcl_context_release(context);
    }
}

// It is false once the plan reaches past the last call.
static bool survives(imcl_context *beside, const selected_case *chosen, workload *work,
                     failure plan) {
    const holdings before = watch_holdings();
    assert_true(workload_open(work, beside));
    watch_fail(plan);
    const imcl_status status = run_and_wait(work);
    const char *failed = watch_stop_failing();
    if (status != IMCL_OK) {
        assert_true(failed && (status == IMCL_ERROR_MEMORY || status == IMCL_ERROR_DEVICE));
        assert_ok(run_and_wait(work));
    }
    assert_is_right(work, chosen->name);
    workload_close(work);
    if (watch_has_leaked(before, plan))
        fail_msg("%s leaks when call %ld, of %s, fails", chosen->name, plan.call, failed);
    return failed != NULL;
}

// A lack of device memory makes the scheduler start again, and any other failure ends the call.
static void slabs_survive_failing_calls(void **state) {
    static selection selected;
    const tour *all = *state;
    const imcl_layout size = imcl_layout_3d(IMCL_U8, 131, 67, 2);
    const wishes wanted = {.are_checks = true, .size = &size, .filter = "slabs"};
    select_cases(imcl_context_device(all->context), &wanted, &selected);
    assert_in_range(selected.count, 2, 4);
    for (size_t i = 0; i < selected.count; i++) {
        workload work;
        assert_true(workload_draw(&selected.cases[i], NULL, &work));
        failure plan = {.call = 1};
        do {
            plan.persists = plan.call % 3 == 0;
            plan.result = plan.call % 2 ? CL_OUT_OF_HOST_MEMORY : CL_OUT_OF_RESOURCES;
            plan.call += 1 + plan.call / 100;
        } while (survives(all->context, &selected.cases[i], &work, plan));
        assert_in_range(plan.call, 200, 5000);
        workload_release(&work);
    }
}

static void chunked_transfers_survive_each_call_failing(void **state) {
    enum { WORDS = 1200000 };
    const imcl_layout line = imcl_layout_1d(IMCL_I32, WORDS);
    int32_t *words = zeroed(WORDS, sizeof *words);
    const char *failed = "";
    for (failure plan = {1, false, CL_OUT_OF_RESOURCES}; failed; plan.call++) {
        const holdings before = watch_holdings();
        imcl_context *context = copying_context(((const tour *)*state)->context);
        imcl_image *image = image_holding(context, &line, NULL);
        words[0] = words[WORDS - 1] = (int32_t)plan.call;
        watch_fail(plan);
        if (imcl_image_write(image, words) != IMCL_OK)
            assert_ok(imcl_image_write(image, words));
        words[0] = words[WORDS - 1] = 0;
        if (imcl_image_read(image, words) != IMCL_OK)
            assert_ok(imcl_image_read(image, words));
        failed = watch_stop_failing();
        assert_true(words[0] == plan.call && words[WORDS - 1] == plan.call);
        assert_true(failed || plan.call > 30);
        imcl_image_release(image);
        imcl_context_release(context);
        assert_false(watch_has_leaked(before, plan));
    }
    free(words);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operations_say_how_much_they_lack),
        cmocka_unit_test(slabs_survive_failing_calls),
        cmocka_unit_test(chunked_transfers_survive_each_call_failing),
    };
    return cmocka_run_group_tests(tests, open_shared_tour, close_tour);
}
