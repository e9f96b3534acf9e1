// The tuner's search, on made-up times.
#include "cl-bench/descent.h"
#include "support/support.h"

typedef struct landscape {
    imcl_context *context;
    double paired_seconds; // of the largest group with the most lines
} landscape;

// Neither the largest group nor the most lines gain anything alone.
static double made_up_seconds(void *state, const char *job) {
    (void)job;
    const landscape *times = state;
    const int group = size_called(times->context, "group").value;
    const bool has_most_lines = size_called(times->context, "tile_lines").value == 32;
    if (group == 256)
        return has_most_lines ? times->paired_seconds : 1.05;
    return (group == 64 ? 2 : 1) * (has_most_lines ? 1.2 : 1);
}

static void check_winners(imcl_context *beside, const char *filter, double paired_seconds,
                          int group, int lines) {
    landscape times = {shaped_context(beside, IMCL_SHAPES_GPU), paired_seconds};
    const descent search = {times.context, filter, made_up_seconds, &times};
    descent_start(&search, true);
    descent_run(&search);
    assert_int_equal(size_called(times.context, "group").value, group);
    assert_int_equal(size_called(times.context, "tile_lines").value, lines);
    imcl_context_release(times.context);
}

static void sizes_that_gain_only_together_are_found(void **state) {
    check_winners(*state, NULL, 0.8, 256, 32);
}

static void a_rival_that_loses_leaves_no_trace(void **state) {
    check_winners(*state, NULL, 0.99, 128, 8);
}

static void a_filter_leaves_the_shared_size_alone(void **state) {
    check_winners(*state, "distance", 2, 256, 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_that_gain_only_together_are_found),
        cmocka_unit_test(a_rival_that_loses_leaves_no_trace),
        cmocka_unit_test(a_filter_leaves_the_shared_size_alone),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
