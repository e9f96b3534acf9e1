// The ends of objects and of processes: releases in any order, exit and fork.
#include "drivers/watch.h"
#include "support/support.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { OBJECTS = 8, PATIENCE_SECONDS = 100 };

typedef struct objects {
    imcl_context *context;
    imcl_image *colours, *view, *mapped;
    imcl_table *cube;
    imcl_lut *lut;
    imcl_statistics *statistics;
    imcl_contours *contours;
} objects;

// One of each kind, with work that uses them still in the queue.
static objects make_objects(imcl_context *context) {
    static const uint8_t pixels[3 * 64] = {1, 2, 3};
    const imcl_layout line = imcl_layout_1d(IMCL_U8, 64), rgb = imcl_layout_like(&line, IMCL_U8, 3);
    imcl_table_layout nodes = imcl_table_layout_3d(2, 2, 2);
    nodes.channels = 3;
    objects made = {context, .colours = image_holding(context, &rgb, pixels),
                    .mapped = image_holding(context, &line, pixels)};
    void *unused = NULL;
    assert_ok(imcl_image_channel(made.colours, 1, &made.view));
    assert_ok(imcl_table_create(&nodes, NULL, &made.cube));
    assert_ok(imcl_lut_create(NULL, made.cube, &made.lut));
    assert_ok(imcl_measure_labels(made.view, NULL, &made.statistics, NULL));
    assert_ok(imcl_find_contours(made.view, &made.contours, NULL));
    assert_ok(imcl_image_map(made.mapped, IMCL_WRITE, &unused));
    assert_ok(imcl_lut_apply(made.lut, made.colours, made.colours, NULL));
    return made;
}

static void release_one(const objects *made, int which) {
    // clang-format off
    switch (which) {
    case 0: imcl_context_release(made->context); break;
    case 1: imcl_image_release(made->colours); break;
    case 2: imcl_image_release(made->view); break;
    case 3: imcl_image_release(made->mapped); break;
    case 4: imcl_table_release(made->cube); break;
    case 5: imcl_lut_release(made->lut); break;
    case 6: imcl_statistics_release(made->statistics); break;
    default: imcl_contours_release(made->contours);
    }
    // clang-format on
}

static void objects_are_released_in_any_order(void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        const holdings before = watch_holdings();
        const objects made = make_objects(context_beside(*state, NULL));
        int left[OBJECTS] = {0, 1, 2, 3, 4, 5, 6, 7};
        for (uint64_t count = OBJECTS; count > 0; count--) {
            int *drawn = &left[random_below(&seed, count)];
            release_one(&made, *drawn);
            *drawn = left[count - 1];
        }
        assert_false(watch_has_leaked(before, (failure){0}));
    }
}

static void assert_ends_well(pid_t child) {
    int outcome = -1;
    assert_int_equal(waitpid(child, &outcome, 0), child);
    assert_int_equal(outcome, 0);
}

static objects left_alive;

static void release_all(void) {
    for (int which = 0; which < OBJECTS; which++)
        release_one(&left_alive, which);
}

// Releasing "late" is what a C++ global does, and "early" a static that a function made.
static int exit_with_live_objects(const char *release) {
    void *context = NULL;
    alarm(PATIENCE_SECONDS);
    if (!strcmp(release, "late"))
        atexit(release_all);
    open_context(&context);
    if (!strcmp(release, "early"))
        atexit(release_all);
    left_alive = make_objects(context);
    // This kernel is new to the driver's cache, so the exit may find it still compiling.
    char defines[64];
    snprintf(defines, sizeof defines, "-DVALUE=%lld", (long long)time(NULL) * 100000 + getpid());
    const imcl_kernel fill = {"kernel void fill(global long *out) { *out = VALUE; }", defines,
                              "fill"};
    cl_mem buffer = NULL;
    imcl_call_begin(context, IMCL_CALL_RUN);
    assert_ok(imcl_scratch(context, sizeof(cl_long), &buffer));
    const imcl_arg out = imcl_arg_buffer(buffer);
    for (size_t i = 0; i < 1000; i++)
        assert_ok(imcl_launch(context, &fill, &(imcl_grid){{2}, {1 + i / 900}}, &out, 1));
    assert_ok(imcl_call_end(context, IMCL_OK));
    return EXIT_SUCCESS;
}

static void exit_with_live_objects_is_clean(void **state) {
    (void)state;
    static const char *const releases[] = {"never", "early", "late"};
    for (size_t i = 0; i < COUNT(releases); i++) {
        const pid_t child = fork();
        if (child == 0)
            _exit(execl("/proc/self/exe", "test_lifetimes", releases[i], (char *)NULL));
        assert_ends_well(child);
    }
}

static int count_wrong_answers(const objects *made) {
    const imcl_layout line = imcl_layout_1d(IMCL_U8, 1);
    const imcl_kernel kernel = {"kernel void idle(void) {}", NULL, "idle"};
    imcl_device_list *list = NULL;
    imcl_context *context = NULL;
    imcl_image *image = NULL;
    imcl_statistics *statistics = NULL;
    imcl_profile *profile = NULL;
    cl_event event = NULL;
    uint8_t pixels[64];
    void *mapped = NULL;
    const imcl_status answers[] = {
        imcl_device_list_create(&list),
        imcl_context_create(NULL, &context),
        imcl_context_adopt(imcl_context_queue(made->context), NULL, &context),
        imcl_image_create(made->context, &line, &image),
        imcl_image_read(made->view, pixels),
        imcl_image_map(made->view, IMCL_READ, &mapped),
        imcl_image_unmap(made->mapped),
        imcl_label(made->view, made->view, NULL, NULL),
        imcl_measure_labels(made->view, NULL, &statistics, NULL),
        imcl_lut_apply(made->lut, made->colours, made->colours, NULL),
        imcl_kernel_build(made->context, &kernel),
        imcl_launch(made->context, &kernel, &(imcl_grid){{1}, {1}}, NULL, 0),
        imcl_record_event(made->context, &event),
        imcl_profile_take(made->context, &profile),
        imcl_finish(made->context),
    };
    int wrong = !strstr(imcl_last_error(), "forked");
    for (size_t i = 0; i < COUNT(answers); i++)
        wrong += answers[i] != IMCL_ERROR_FORKED;
    float values[3] = {1};
    imcl_table_at(made->cube, (const float[]){0, 0, 0}, values);
    imcl_context_trim(made->context);
    for (int which = 0; which < OBJECTS; which++)
        release_one(made, which);
    return wrong + (values[0] != 0);
}

typedef struct holder {
    imcl_context *context;
    pthread_barrier_t turns;
} holder;

static void *hold_a_call_open(void *argument) {
    holder *self = argument;
    imcl_call_begin(self->context, IMCL_CALL_RUN);
    pthread_barrier_wait(&self->turns);
    pthread_barrier_wait(&self->turns);
    imcl_call_end(self->context, IMCL_OK);
    return NULL;
}

// The context's lock is held by a thread that the child does not have.
static void a_forked_child_gets_a_named_error(void **state) {
    const objects made = make_objects(context_beside(*state, NULL));
    holder other = {.context = made.context};
    pthread_t thread;
    pthread_barrier_init(&other.turns, NULL, 2);
    assert_int_equal(pthread_create(&thread, NULL, hold_a_call_open, &other), 0);
    pthread_barrier_wait(&other.turns);
    const pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE_SECONDS);
        _exit(count_wrong_answers(&made));
    }
    pthread_barrier_wait(&other.turns);
    pthread_join(thread, NULL);
    pthread_barrier_destroy(&other.turns);
    assert_ends_well(child);
    assert_image_holds(made.view, (const uint8_t[64]){0});
    for (int which = 0; which < OBJECTS; which++)
        release_one(&made, which);
}

int main(int argc, char **argv) {
    if (argc > 1)
        return exit_with_live_objects(argv[1]);
    watch_share_programs();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(objects_are_released_in_any_order),
        cmocka_unit_test(exit_with_live_objects_is_clean),
        cmocka_unit_test(a_forked_child_gets_a_named_error),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
