// Tables on the host alone: these tests make no context.
#include "support/table.h"

#include <math.h>

static float value_at(const imcl_table *table, float x, float y, float z) {
    float values[4];
    imcl_table_at(table, (const float[]){x, y, z}, values);
    return values[0];
}

static void lookups_match_the_reference(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 240; round++) {
        const known_table made = make_any_table(1 + round % 3, 1 + round % 4, &seed);
        const size_t axes = (size_t)made.layout.axes;
        float *points = random_points(&made.layout, 50, &seed);
        for (const float *point = points; point < points + 50 * axes; point += axes) {
            float values[5] = {-1, -1, -1, -1, -1};
            double exact[3] = {0};
            for (size_t axis = 0; axis < axes; axis++)
                exact[axis] = point[axis];
            imcl_table_at(made.table, point, values);
            assert_true(values[made.layout.channels] == -1);
            for (int c = 0; c < made.layout.channels; c++)
                assert_true(fabs(values[c] - reference_lookup(&made.layout, made.values, c, exact,
                                                              IMCL_LINEAR)) <
                            reference_lookup_tolerance(&made.layout));
        }
        free(points);
        release_table(&made);
    }
}

static void a_whole_index_gives_its_node_whatever_the_neighbours(void **state) {
    (void)state;
    imcl_table_layout layout = imcl_table_layout_3d(3, 3, 3);
    float values[27];
    for (int i = 0; i < 27; i++)
        values[i] = i % 2 ? NAN : INFINITY;
    values[13] = 7;
    imcl_table *table = NULL;
    assert_ok(imcl_table_create(&layout, values, &table));
    assert_true(value_at(table, 0.5F, 0.5F, 0.5F) == 7);
    assert_true(value_at(table, 1, 1, 1) == INFINITY);
    assert_true(value_at(table, 0.5F, 0.5F, 0.51F) == INFINITY);
    imcl_table_release(table);
}

static void the_edges_give_the_first_and_last_nodes(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int size = 2; size < 400; size++) {
        imcl_table_layout layout = imcl_table_layout_1d(size);
        layout.low[0] = 0.1 * random_between(&seed, -9, 9);
        layout.high[0] = 0.1 * random_between(&seed, -9, 9);
        const known_table made = make_table(layout, &seed);
        const float far = layout.high[0] > layout.low[0] ? INFINITY : -INFINITY;
        assert_true(value_at(made.table, (float)layout.low[0], 0, 0) == made.values[0]);
        assert_true(value_at(made.table, (float)layout.high[0], 0, 0) == made.values[size - 1]);
        assert_true(value_at(made.table, -far, 0, 0) == made.values[0]);
        assert_true(value_at(made.table, far, 0, 0) == made.values[size - 1]);
        release_table(&made);
    }
}

static void nan_gives_nan_and_a_constant_stays(void **state) {
    (void)state;
    imcl_table_layout layout = imcl_table_layout_3d(2, 1, 2);
    layout.high[1] = 0;
    const float values[] = {3e38F, 3e38F, -3e38F, -3e38F};
    imcl_table *table = NULL;
    assert_ok(imcl_table_create(&layout, values, &table));
    assert_true(value_at(table, 0.37F, INFINITY, 0) == 3e38F);
    assert_true(value_at(table, 0.37F, 0, 0.5F) == 0);
    assert_true(isnan(value_at(table, NAN, 0, 0)) && isnan(value_at(table, 0, NAN, 0)));
    imcl_table_release(table);
}

static void it_owns_its_values_and_a_map_changes_them(void **state) {
    (void)state;
    imcl_table_layout layout = imcl_table_layout_2d(3, 2);
    layout.channels = 2;
    float given[12] = {[10] = 5, [11] = 6}, node[2], *mapped = NULL;
    imcl_table *table = NULL, *empty = NULL;
    assert_ok(imcl_table_create(&layout, given, &table));
    assert_ok(imcl_table_create(imcl_table_get_layout(table), NULL, &empty));
    given[10] = 0;
    assert_ok(imcl_table_node(table, (const int64_t[]){2, 1}, node));
    assert_true(node[0] == 5 && node[1] == 6 && value_at(empty, 1, 1, 0) == 0);
    assert_fails(imcl_table_node(table, (const int64_t[]){0, 2}, node), IMCL_ERROR_ARGUMENT,
                 "the index along y is 2; there are 2 nodes");
    assert_ok(imcl_table_map(empty, &mapped));
    assert_fails(imcl_table_map(empty, &mapped), IMCL_ERROR_STATE, "already mapped");
    mapped[10] = 8;
    assert_ok(imcl_table_unmap(empty));
    assert_fails(imcl_table_unmap(empty), IMCL_ERROR_STATE, "not mapped");
    assert_true(value_at(empty, 0.75F, 1, 0) == 4);
    imcl_table_release(table);
    imcl_table_release(empty);
}

static void bad_layouts_are_named(void **state) {
    (void)state;
    const struct {
        imcl_table_layout layout;
        const char *message;
    } cases[] = {
        {{4, 1, {2, 2, 2}, {0}, {1, 1, 1}}, "it has 4 axes"},
        {{1, 5, {2}, {0}, {1}}, "5 channels"},
        {{2, 1, {2, 0}, {0}, {1, 1}}, "0 nodes along y"},
        {{1, 1, {2}, {1}, {1 + 1e-9}}, "too close"},
        {{1, 1, {2}, {0}, {NAN}}, "must be finite"},
    };
    imcl_table *table = NULL;
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_fails(imcl_table_create(&cases[i].layout, NULL, &table), IMCL_ERROR_ARGUMENT,
                     cases[i].message);
    const imcl_table_layout huge = imcl_table_layout_3d(1024, INT64_MAX, 1025);
    assert_fails(imcl_table_create(&huge, NULL, &table), IMCL_ERROR_LIMIT, "2^30 nodes");
    assert_null(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lookups_match_the_reference),
        cmocka_unit_test(a_whole_index_gives_its_node_whatever_the_neighbours),
        cmocka_unit_test(the_edges_give_the_first_and_last_nodes),
        cmocka_unit_test(nan_gives_nan_and_a_constant_stays),
        cmocka_unit_test(it_owns_its_values_and_a_map_changes_them),
        cmocka_unit_test(bad_layouts_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
