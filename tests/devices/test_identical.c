// Exact results are the same on every device, down to which site wins a tie.
#include "cl-bench/cases/workload.h"
#include "support/support.h"

// As `cl-bench --check` printed them on an NVIDIA H100.
static const struct {
    const char *name;
    uint64_t digest;
} known[] = {
    {"distance/45x263x259/noise/squared-nearest", 0x51ce0c8f34f3b1b4},
    {"distance/50021x23/sparse/squared-nearest", 0xad6b10c486365b2a},
    {"label/1283x1021/noise", 0x5e46c522b0acbec6},
    {"label/259x67x71/noise", 0x497f30b6019c9000},
    {"label/3x3x200003/noise", 0xc59984baade39a68},
    {"selection/1283x1021/noise/largest", 0xc760a758f59c144d},
    {"watershed/643x511/noise", 0x75a531bcef07b320},
    {"outlines/643x511/noise", 0x202e12950b4ab312},
};

static void exact_results_are_those_of_the_h100(void **state) {
    static selection selected;
    for (size_t i = 0; i < COUNT(known); i++) {
        const wishes wanted = {.are_checks = true, .filter = known[i].name};
        select_cases(imcl_context_device(*state), &wanted, &selected);
        assert_int_equal(selected.count, 1);
        workload work;
        assert_true(workload_draw(selected.cases, NULL, &work) && workload_open(&work, *state));
        assert_ok(work.operation->run(&work));
        assert_true(workload_fetch(&work) && workload_is_right(&work));
        assert_int_equal(workload_digest(&work), known[i].digest);
        workload_release(&work);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(exact_results_are_those_of_the_h100)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
