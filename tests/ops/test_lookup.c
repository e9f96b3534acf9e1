// Lookups on a device, against the host's. tests/runtime/test_table.c checks those.
#include "support/table.h"

#include <math.h>
#include <pthread.h>

static const imcl_kernel own_kernel = {
    "#include \"imcl/common/table.cl\"\n"
    "kernel void probe(IMCL_TABLE(field), IMCL_IMAGE(points), IMCL_IMAGE(output)) {\n"
    "    const imcl_image in = IMCL_OPEN(points), out = IMCL_OPEN(output);\n"
    "    const long x = get_global_id(0);\n"
    "    float point[3] = {0}, values[4];\n"
    "    for (int c = 0; c < in.channels && x < in.size[0]; c++)\n"
    "        point[c] = IMCL_CHANNEL(float, in, x, 0, 0, c);\n"
    "    vstore4(AT(IMCL_OPEN_TABLE(field), vload3(0, point)), 0, values);\n"
    "    for (int c = 0; c < out.channels && x < in.size[0]; c++)\n"
    "        IMCL_CHANNEL(float, out, x, 0, 0, c) = values[c];\n"
    "}\n",
    "-DAT=imcl_table_at", "probe"};

static imcl_layout list_of(size_t count, int channels) {
    const imcl_layout line = imcl_layout_1d(IMCL_F32, (int64_t)count);
    return imcl_layout_like(&line, IMCL_F32, channels);
}

static void assert_as_on_host(const imcl_table *table, const float *points, size_t count,
                              const float *got) {
    const imcl_table_layout *layout = imcl_table_get_layout(table);
    for (size_t i = 0; i < count; i++) {
        float wanted[4];
        imcl_table_at(table, points + i * (size_t)layout->axes, wanted);
        for (int c = 0; c < layout->channels; c++, got++)
            if (isnan(wanted[c]) ? !isnan(*got) : !(fabsf(*got - wanted[c]) <= 1e-6F))
                fail_msg("point %zu gives %.9g; the host has %.9g", i, *got, wanted[c]);
    }
}

// Through `kernel`, or without one through the batch call.
static void check_points(imcl_context *context, imcl_table *table, const float *points,
                         size_t count, const imcl_kernel *kernel, uint64_t extra_bytes) {
    const imcl_table_layout *layout = imcl_table_get_layout(table);
    const imcl_layout in = list_of(count, layout->axes), out = list_of(count, layout->channels);
    imcl_image *input = image_holding(context, &in, points);
    const guarded output = make_guarded(context, &out);
    const imcl_arg args[] = {imcl_arg_table(table), imcl_arg_image(input, IMCL_READ),
                             imcl_arg_image(output.image, IMCL_DISCARD)};
    const imcl_lookup_params params = {sizeof params, extra_bytes};
    assert_ok(kernel ? imcl_launch(context, kernel, &(imcl_grid){{count}, {16}}, args, COUNT(args))
                     : imcl_table_lookup(table, input, output.image, &params));
    assert_as_on_host(table, points, count, read_guarded(&output));
    release_guarded(&output);
    imcl_image_release(input);
}

static void the_three_ways_agree(void **state) {
    enum { POINTS = 3001 };
    static const float odd[] = {NAN, INFINITY, -INFINITY, 3e38F, -3e38F, 0, 1e-40F};
    imcl_context *context = shaped_context(*state, IMCL_SHAPES_GPU);
    uint64_t seed = 1;
    for (int round = 0; round < 36; round++) {
        const known_table made = make_any_table(1 + round % 3, 1 + round % 4, &seed);
        float *points = random_points(&made.layout, POINTS, &seed);
        for (size_t i = 0; i < 100; i++)
            points[random_below(&seed, POINTS)] = odd[i % COUNT(odd)];
        check_points(context, made.table, points, POINTS, &own_kernel, 0);
        check_points(*state, made.table, points, POINTS, NULL, 0);
        check_points(context, made.table, points, POINTS, NULL, UINT64_MAX);
        free(points);
        release_table(&made);
    }
    imcl_context_release(context);
}

static void whole_indices_ignore_their_neighbours(void **state) {
    imcl_table_layout layout = imcl_table_layout_3d(9, 9, 9);
    float values[729], points[729][3];
    for (int i = 0; i < 729; i++) {
        values[i] = i % 2 ? NAN : (float)i;
        for (int axis = 0, rest = i; axis < 3; axis++, rest /= 9)
            points[i][axis] = (float)(rest % 9) / 8;
    }
    imcl_table *table = NULL;
    assert_ok(imcl_table_create(&layout, values, &table));
    imcl_context *context = shaped_context(*state, IMCL_SHAPES_GPU);
    check_points(context, table, *points, 729, NULL, UINT64_MAX);
    imcl_kernel by_index = own_kernel;
    by_index.defines = "-DAT(table,point)=imcl_table_node(table,convert_int3(8*point))";
    check_points(context, table, *points, 729, &by_index, 0);
    imcl_context_release(context);
    imcl_table_release(table);
}

static size_t count_launches(imcl_context *context, const char *name) {
    imcl_profile *profile = NULL;
    size_t launches = 0;
    assert_ok(imcl_profile_take(context, &profile));
    for (size_t i = 0; i < imcl_profile_count(profile); i++)
        if (!strcmp(imcl_profile_at(profile, i)->name, name))
            launches = (size_t)imcl_profile_at(profile, i)->launches;
    imcl_profile_release(profile);
    return launches;
}

static imcl_context *profiled_gpu_shapes(size_t max_group_size, size_t max_local_bytes) {
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    params.profile = true;
    params.shapes = IMCL_SHAPES_GPU;
    params.max_group_size = max_group_size;
    params.max_local_bytes = max_local_bytes;
    imcl_context *context = NULL;
    assert_ok(imcl_context_create(&params, &context));
    return context;
}

static void points_in_a_large_table_are_sorted_within_the_bound(void **state) {
    enum { POINTS = 5600003 };
    skip_gpu_shapes_on_a_cpu(*state);
    const struct {
        imcl_table_layout layout;
        size_t group, local_bytes;
        uint64_t cell_mebibytes, extra_mebibytes;
        size_t rounds;
    } cases[] = {
        {{3, 1, {139, 140, 141}, {0}, {1, 1, 1}}, 256, SIZE_MAX, 83, 200, 1},
        {{3, 1, {139, 140, 141}, {0}, {1, 1, 1}}, 256, SIZE_MAX, 83, 140, 2},
        {{3, 1, {139, 140, 141}, {0}, {1, 1, 1}}, 256, SIZE_MAX, 83, 90, 0},
        {{3, 2, {139, 140, 141}, {0}, {1, 1, 1}}, 256, 32768, 83, 160, 2},
        {{2, 4, {2100, 2001, 1}, {0}, {1, -1}}, 64, 8192, 0, 150, 1},
    };
    uint64_t seed = 2;
    for (size_t i = 0; i < COUNT(cases); i++) {
        imcl_context *context = profiled_gpu_shapes(cases[i].group, cases[i].local_bytes);
        const known_table made = make_table(cases[i].layout, &seed);
        float *points = random_points(&made.layout, POINTS, &seed);
        for (size_t j = 100000; j < 200000; j++)
            points[j] = j % 1000 ? (float)j / 200000 : NAN; // in order, so these are not sorted
        for (size_t j = 300000; j < 400000; j++)
            points[j] = 0.5F + points[j] / 50; // nor are these, which are scattered within a bin
        check_points(context, made.table, points, POINTS, NULL, cases[i].extra_mebibytes << 20);
        assert_int_equal(count_launches(context, "look_up_bins"), cases[i].rounds);
        assert_true(imcl_context_usage(context).pooled_bytes <=
                    (cases[i].extra_mebibytes - cases[i].cell_mebibytes) << 20);
        free(points);
        release_table(&made);
        imcl_context_release(context);
    }
}

static void a_change_is_uploaded_once_and_never_missed(void **state) {
    enum { POINTS = 1000, TABLE_BYTES = 4 * 5 * 6 * 7, CALL_BYTES = 16 * POINTS + 128 };
    uint64_t seed = 3;
    imcl_context *context = profiled_gpu_shapes(SIZE_MAX, SIZE_MAX);
    const known_table made = make_table(imcl_table_layout_3d(5, 6, 7), &seed);
    float *points = random_points(&made.layout, POINTS, &seed), *values = NULL;
    for (int round = 0; round < 3; round++) {
        const uint64_t before = imcl_context_usage(context).uploaded_bytes;
        for (int use = 0; use < 3; use++)
            check_points(context, made.table, points, POINTS, use == 1 ? &own_kernel : NULL,
                         1 << 20);
        check_points(*state, made.table, points, POINTS, NULL, 1 << 20);
        assert_int_equal(imcl_context_usage(context).uploaded_bytes - before,
                         TABLE_BYTES + 3 * CALL_BYTES);
        assert_int_equal(count_launches(context, "gather_cells"), 1);
        assert_ok(imcl_table_map(made.table, &values));
        for (int i = 0; i < TABLE_BYTES / 4; i++)
            values[i] = random_between(&seed, 0, 1);
        assert_ok(imcl_table_unmap(made.table));
    }
    check_points(context, made.table, points, POINTS, NULL, 4 * TABLE_BYTES - 1);
    assert_int_equal(count_launches(context, "gather_cells"), 0);
    for (int round = 0; round < 3; round++) {
        check_points(context, made.table, points, POINTS, NULL,
                     (uint64_t)TABLE_BYTES * (round ? 8 : 4));
        assert_int_equal(count_launches(context, "gather_cells"), 1);
        if (round)
            imcl_context_trim(context);
    }
    imcl_context_release(context);
    free(points);
    release_table(&made);
}

static void preparing_leaves_nothing_stale(void **state) {
    uint64_t seed = 4;
    imcl_context *context = shaped_context(*state, IMCL_SHAPES_GPU);
    const known_table made = make_table(imcl_table_layout_3d(5, 6, 7), &seed);
    float *points = random_points(&made.layout, 500, &seed);
    const imcl_layout in = list_of(500, 3), out = list_of(500, 1);
    imcl_image *input = image_holding(context, &in, NULL),
               *output = image_holding(context, &out, NULL);
    imcl_call_begin(context, IMCL_CALL_PREPARE);
    assert_ok(imcl_call_end(context, imcl_table_lookup(made.table, input, output, NULL)));
    const uint64_t programs = imcl_context_usage(context).programs;
    check_points(context, made.table, points, 500, NULL, 1 << 20);
    assert_int_equal(imcl_context_usage(context).programs, programs);
    release_table(&made);
    imcl_image_release(input);
    imcl_image_release(output);
    imcl_context_release(context);
    free(points);
}

typedef struct user {
    imcl_context *context;
    imcl_table *table;
    float value;
} user;

static void *look_up_and_leave(void *data) {
    user *own = data;
    float point = 0.5F;
    const imcl_layout one = list_of(1, 1);
    imcl_image *input = NULL, *output = NULL;
    if (!imcl_image_wrap_host(own->context, &one, &point, &input) &&
        !imcl_image_wrap_host(own->context, &one, &own->value, &output))
        imcl_table_lookup(own->table, input, output, NULL);
    imcl_image_release(input);
    imcl_image_release(output);
    imcl_context_release(own->context);
    return NULL;
}

static void contexts_on_several_threads_share_a_table(void **state) {
    const imcl_table_layout layout = imcl_table_layout_1d(2);
    imcl_table *table = NULL;
    assert_ok(imcl_table_create(&layout, (const float[]){1, 2}, &table));
    for (int round = 0; round < 2; round++) {
        user users[3];
        pthread_t threads[3];
        for (int i = 0; i < 3; i++) {
            users[i] = (user){context_beside(*state, NULL), table, 0};
            assert_int_equal(pthread_create(&threads[i], NULL, look_up_and_leave, &users[i]), 0);
        }
        for (int i = 0; i < 3; i++)
            assert_true(pthread_join(threads[i], NULL) == 0 && users[i].value == 1.5F);
    }
    imcl_table_release(table);
}

static void any_strides_work_and_in_place(void **state) {
    enum { POINTS = 13 * 7 * 5, ROOM = 14 * 8 * 6 * 4 };
    uint64_t seed = 5;
    const known_table made = make_any_table(3, 3, &seed);
    const imcl_layout grid = imcl_layout_3d(IMCL_F32, 13, 7, 5);
    const imcl_layout layout = imcl_layout_like(&grid, IMCL_F32, 3);
    float *points = random_points(&made.layout, POINTS, &seed), host[2][ROOM], got[3 * POINTS];
    for (int round = 0; round < 20; round++) {
        imcl_image *input = tangled_image(*state, layout, host[0], &seed);
        imcl_image *other = tangled_image(*state, layout, host[1], &seed);
        imcl_image *output = round % 4 ? other : input;
        assert_ok(imcl_image_write(input, points));
        assert_ok(imcl_table_lookup(made.table, input, output, NULL));
        assert_ok(imcl_image_read(output, got));
        assert_as_on_host(made.table, points, POINTS, got);
        imcl_image_release(input);
        imcl_image_release(other);
    }
    free(points);
    release_table(&made);
}

static void types_convert_and_faults_are_named(void **state) {
    imcl_table_layout layout = imcl_table_layout_1d(2);
    layout.high[0] = 8;
    imcl_table *table = NULL;
    float *values = NULL;
    assert_ok(imcl_table_create(&layout, (const float[]){-100, 400}, &table));
    const imcl_layout in = imcl_layout_1d(IMCL_I16, 4), out = imcl_layout_1d(IMCL_U8, 4);
    const imcl_layout pairs = list_of(4, 2);
    imcl_image *input = image_holding(*state, &in, (const int16_t[]){-5, 3, 5, 7});
    imcl_image *output = image_holding(*state, &out, NULL),
               *wide = image_holding(*state, &pairs, NULL);
    assert_ok(imcl_table_lookup(table, input, output, NULL));
    assert_image_holds(output, (const uint8_t[]){0, 88, 212, 255});
    assert_fails(imcl_table_lookup(table, wide, output, NULL), IMCL_ERROR_ARGUMENT,
                 "points has 2 channels and needs 1");
    assert_fails(imcl_table_lookup(table, input, wide, NULL), IMCL_ERROR_ARGUMENT,
                 "output has 2 channels and needs 1");
    assert_ok(imcl_table_map(table, &values));
    assert_fails(imcl_table_lookup(table, input, output, NULL), IMCL_ERROR_STATE, "is mapped");
    imcl_table_release(table);
    imcl_image_release(input);
    imcl_image_release(output);
    imcl_image_release(wide);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_three_ways_agree),
        cmocka_unit_test(whole_indices_ignore_their_neighbours),
        cmocka_unit_test(points_in_a_large_table_are_sorted_within_the_bound),
        cmocka_unit_test(a_change_is_uploaded_once_and_never_missed),
        cmocka_unit_test(preparing_leaves_nothing_stale),
        cmocka_unit_test(contexts_on_several_threads_share_a_table),
        cmocka_unit_test(any_strides_work_and_in_place),
        cmocka_unit_test(types_convert_and_faults_are_named),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
