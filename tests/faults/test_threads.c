// Eight threads give the results of one.
#include "faults/tour.h"

#include <pthread.h>

enum { THREADS = 8, LOOKUPS = 50 };

typedef struct worker {
    pthread_t thread;
    const tour *all;
    imcl_context *shared; // or NULL for one of its own
    imcl_table *table;
    size_t first, step;
    int wrong;
} worker;

static bool visits(const stop *wanted, imcl_context *context, bool is_on_host) {
    workload work = wanted->work;
    work.is_on_host = is_on_host;
    const bool is_right = workload_open(&work, context) && gives_results(wanted, &work);
    workload_close(&work);
    return is_right;
}

static bool looks_up(imcl_table *table, imcl_context *context, float point) {
    const imcl_layout one = imcl_layout_1d(IMCL_F32, 1);
    float value = point;
    imcl_image *image = NULL;
    const bool has_failed = imcl_image_wrap_host(context, &one, &value, &image) ||
                            imcl_table_lookup(table, image, image, NULL);
    imcl_image_release(image);
    return !has_failed && value == 64 * point;
}

static void *work_through(void *argument) {
    worker *self = argument;
    imcl_context *context = self->shared;
    self->wrong = *imcl_last_error() != '\0';
    const imcl_context_params params = usual_params();
    if (!context && imcl_context_create(&params, &context) != IMCL_OK) {
        self->wrong++;
        return NULL;
    }
    for (size_t i = 0; i < self->all->count; i += self->step) {
        const stop *wanted = &self->all->stops[(self->first + i) % self->all->count];
        self->wrong += !visits(wanted, context, (self->first + i / self->step) % 2);
        if (i % 3 == 0)
            imcl_context_trim(context);
    }
    for (int i = 0; i < LOOKUPS; i++)
        self->wrong += !looks_up(self->table, context, (float)i / 64);
    if (!self->shared)
        imcl_context_release(context);
    return NULL;
}

static void run_threads(const tour *all, imcl_context *shared, size_t step) {
    const imcl_table_layout ends = imcl_table_layout_1d(2);
    imcl_table *table = NULL;
    worker workers[THREADS];
    assert_ok(imcl_table_create(&ends, (const float[]){0, 64}, &table));
    assert_fails(imcl_finish(NULL), IMCL_ERROR_ARGUMENT,
                 "context is NULL"); // for this thread alone
    for (size_t i = 0; i < THREADS; i++) {
        workers[i] =
            (worker){.all = all, .shared = shared, .table = table, .first = i, .step = step};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work_through, &workers[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(workers[i].thread, NULL);
    imcl_table_release(table);
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(workers[i].wrong, 0);
}

// It is new, so the threads also race to build its programs.
static void threads_share_one_context(void **state) {
    const tour *all = *state;
    imcl_context *context = context_beside(all->context, NULL);
    run_threads(all, context, 1);
    imcl_context_release(context);
}

static void threads_have_a_context_each(void **state) {
    run_threads(*state, NULL, THREADS / 2);
}

static void *make_a_context(void *start) {
    imcl_context *context = NULL;
    pthread_barrier_wait(start);
    imcl_context_create(NULL, &context);
    return context;
}

// It runs before anything else has started the driver.
static void threads_race_to_make_the_first_context(void **state) {
    (void)state;
    pthread_barrier_t start;
    pthread_t threads[THREADS];
    void *contexts[THREADS];
    pthread_barrier_init(&start, NULL, THREADS);
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, make_a_context, &start), 0);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], &contexts[i]);
    pthread_barrier_destroy(&start);
    for (size_t i = 0; i < THREADS; i++) {
        assert_non_null(contexts[i]);
        imcl_context_release(contexts[i]);
    }
}

int main(void) {
    const struct CMUnitTest first[] = {cmocka_unit_test(threads_race_to_make_the_first_context)};
    if (cmocka_run_group_tests(first, NULL, NULL))
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_share_one_context),
        cmocka_unit_test(threads_have_a_context_each),
    };
    return cmocka_run_group_tests(tests, open_tour, close_tour);
}
