// Opens the device on a thread of its own, since a driver takes as long to start as a scan to read.
#ifndef TOOLS_IMCL_OPENING_H
#define TOOLS_IMCL_OPENING_H

#include "common/report.h"
#include "imcl/context.h"

#include <pthread.h>

typedef struct opening {
    imcl_context_params params;
    bool has_begun, has_thread;
    pthread_t thread;
    imcl_context *context;
    char error[HELD_BYTES];
} opening;

// Only the first call does anything. `memory_bytes` limits the device's, unless it is 0.
void opening_begin(opening *state, const char *device, uint64_t memory_bytes, bool profiles);
// Waits. NULL if it failed, with the cause in `error`, or never began.
imcl_context *opening_finish(opening *state);

#endif
