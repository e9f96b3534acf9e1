#include "runtime/crew.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

struct imcl_crew {
    pthread_mutex_t lock;
    pthread_cond_t has_work, is_done;
    imcl_crew_task *task;
    const void *job;
    size_t parts, started, finished;
    bool is_leaving;
    int count, wanted;
    pthread_t threads[];
};

static long cores(void) {
#ifdef _WIN32
    return pthread_num_processors_np();
#else
    return sysconf(_SC_NPROCESSORS_ONLN);
#endif
}

// The lock is held before and after.
static void take_parts(imcl_crew *crew) {
    while (crew->started < crew->parts) {
        const size_t part = crew->started++;
        pthread_mutex_unlock(&crew->lock);
        crew->task(crew->job, part);
        pthread_mutex_lock(&crew->lock);
        if (++crew->finished == crew->parts)
            pthread_cond_signal(&crew->is_done);
    }
}

static void *help(void *data) {
    imcl_crew *crew = data;
    pthread_mutex_lock(&crew->lock);
    for (take_parts(crew); !crew->is_leaving; take_parts(crew))
        pthread_cond_wait(&crew->has_work, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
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
                        .is_done = PTHREAD_COND_INITIALIZER,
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
    pthread_cond_destroy(&crew->is_done);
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
    pthread_mutex_lock(&crew->lock);
    crew->task = task;
    crew->job = job;
    crew->parts = parts;
    crew->started = crew->finished = 0;
    pthread_cond_broadcast(&crew->has_work);
    take_parts(crew);
    while (crew->finished < parts)
        pthread_cond_wait(&crew->is_done, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
}
