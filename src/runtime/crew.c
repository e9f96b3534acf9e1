#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for sched_getaffinity
#include "runtime/crew.h"
#include "runtime/clock.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

// Waking a thread takes as long as copying a chunk, so a helper looks for the next job a while.
static const double patience_seconds = 4e-4;

struct imcl_crew {
    // The first three stay as they are while a part is unfinished.
    imcl_crew_task *task;
    const void *job;
    size_t parts;
    atomic_size_t unstarted, unfinished;

    pthread_mutex_t lock; // for sleeping
    pthread_cond_t has_work;
    bool is_leaving;
    int count, wanted;
    pthread_t threads[];
};

static long cores(void) {
#ifdef _WIN32
    return pthread_num_processors_np();
#elif defined(__linux__)
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) ? CPU_SETSIZE : CPU_COUNT(&allowed);
#else
    return sysconf(_SC_NPROCESSORS_ONLN);
#endif
}

static bool take_part(imcl_crew *crew) {
    size_t left = crew->unstarted;
    while (left && !atomic_compare_exchange_weak(&crew->unstarted, &left, left - 1)) {
    }
    if (left) {
        crew->task(crew->job, crew->parts - left);
        crew->unfinished--;
    }
    return left;
}

static bool wait_for_work(imcl_crew *crew) {
    pthread_mutex_lock(&crew->lock);
    while (!crew->unstarted && !crew->is_leaving)
        pthread_cond_wait(&crew->has_work, &crew->lock);
    const bool stays = !crew->is_leaving;
    pthread_mutex_unlock(&crew->lock);
    return stays;
}

static void *help(void *crew) {
    while (wait_for_work(crew)) {
        for (double last_busy = imcl_seconds(); imcl_seconds() - last_busy < patience_seconds;) {
            if (take_part(crew))
                last_busy = imcl_seconds();
            else
                sched_yield();
        }
    }
    return NULL;
}

imcl_crew *imcl_crew_create(int threads) {
    const long most = threads < cores() ? threads : cores();
    const int helpers = most > 1 ? (int)most - 1 : 0;
    imcl_crew *crew = malloc(sizeof *crew + (size_t)helpers * sizeof(pthread_t));
    if (!crew)
        return NULL;
    *crew = (imcl_crew){.lock = PTHREAD_MUTEX_INITIALIZER,
                        .has_work = PTHREAD_COND_INITIALIZER,

                        .wanted = helpers};
    return crew;
}

void imcl_crew_release(imcl_crew *crew) {
    if (!crew)
        return;
    pthread_mutex_lock(&crew->lock);
    crew->is_leaving = true;
    pthread_cond_broadcast(&crew->has_work);
    pthread_mutex_unlock(&crew->lock);
    for (int i = 0; i < crew->count; i++)
        pthread_join(crew->threads[i], NULL);
    pthread_cond_destroy(&crew->has_work);
    pthread_mutex_destroy(&crew->lock);
    free(crew);
}

void imcl_crew_run(imcl_crew *crew, imcl_crew_task *task, const void *job, size_t parts) {
    if (parts == 1) {
        task(job, 0);
        return;
    }
    while (crew->count < crew->wanted &&
           !pthread_create(&crew->threads[crew->count], NULL, help, crew))
        crew->count++;
    crew->task = task;
    crew->job = job;
    crew->unfinished = crew->parts = parts;
    crew->unstarted = parts;
    pthread_mutex_lock(&crew->lock);
    pthread_cond_broadcast(&crew->has_work);
    pthread_mutex_unlock(&crew->lock);
    while (crew->unfinished)
        if (!take_part(crew))
            sched_yield();
}
