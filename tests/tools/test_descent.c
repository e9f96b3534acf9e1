// The tuner's search, on made-up times.
#include "cl-bench/descent.h"
#include "support/support.h"

#include <string.h>

typedef struct landscape {
    imcl_context *context;
    double paired_seconds; // of the largest group with the most lines
} landscape;

static int value_of(imcl_context *context, const char *name) {
    imcl_block_size size = {0};
    for (size_t i = 0; imcl_block_size_at(context, i, &size) && strcmp(size.name, name) != 0; i++)
        continue;
    assert_string_equal(size.name, name);
    return size.value;
}

// Neither the largest group nor the most lines gain anything alone.
static double made_up_seconds(void *state, const char *job) {
    (void)job;
    const landscape *times = state;
    const int group = value_of(times->context, "group");
    const bool has_most_lines = value_of(times->context, "tile_lines") == 32;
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
    assert_int_equal(value_of(times.context, "group"), group);
    assert_int_equal(value_of(times.context, "tile_lines"), lines);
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
