#ifndef IMCL_RUNTIME_CLOCK_H
#define IMCL_RUNTIME_CLOCK_H

#include <time.h>

// From some fixed moment.
static inline double imcl_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
