// The threads that help a context's caller to copy host memory. They sleep between jobs.
#ifndef IMCL_RUNTIME_CREW_H
#define IMCL_RUNTIME_CREW_H

#include <stddef.h>

typedef struct imcl_crew imcl_crew;
typedef void imcl_crew_task(const void *job, size_t part);

// At most `threads`, the caller's included, and no more than there are cores. NULL without memory.
imcl_crew *imcl_crew_create(int threads);
// NULL is allowed.
void imcl_crew_release(imcl_crew *crew);

// Runs `task` once for each part, on any thread, and waits. Threads start at their first use.
void imcl_crew_run(imcl_crew *crew, imcl_crew_task *task, const void *job, size_t parts);

#endif
