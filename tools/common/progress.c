// A thread of its own draws the line, so that the time runs on while the device computes.
#include "common/progress.h"
#include "common/clock.h"
#include "common/report.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char line[72]; // shorter than a terminal's, or it could not be replaced
static bool is_started, is_shown;

static void *draw(void *unused) {
    for (const double start = seconds_now();;) {
        nanosleep(&(struct timespec){0, 200000000}, NULL);
        const double seconds = seconds_now() - start;
        pthread_mutex_lock(&lock);
        if (*line && seconds >= 1)
            is_shown = fprintf(stderr, "\r\033[K%4.0f s  %s", seconds, line) > 0;
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

void progress_start(void) {
    pthread_t thread;
    is_started = isatty(STDERR_FILENO) && !pthread_create(&thread, NULL, draw, NULL) &&
                 !pthread_detach(thread);
}

void progress_set(const char *action, const char *subject, double done, double total) {
    if (!is_started)
        return;
    const char *slash = strrchr(subject, '/');
    char amount[24] = "";
    if (total > 0)
        snprintf(amount, sizeof amount, ": %.0f%%", 100 * done / total);
    else if (done > 0)
        snprintf(amount, sizeof amount, ": %.0f", done);
    pthread_mutex_lock(&lock);
    snprintf(line, sizeof line, "%.12s %.34s%s", action, slash ? slash + 1 : subject, amount);
    pthread_mutex_unlock(&lock);
}

void progress_clear(void) {
    pthread_mutex_lock(&lock);
    if (is_shown)
        fputs("\r\033[K", stderr);
    is_shown = false;
    *line = '\0';
    pthread_mutex_unlock(&lock);
}
