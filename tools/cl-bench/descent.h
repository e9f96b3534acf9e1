// The search for a context's block sizes, one at a time. It prints what it tries.
#ifndef TOOLS_CL_BENCH_DESCENT_H
#define TOOLS_CL_BENCH_DESCENT_H

#include "imcl/tuning.h"

typedef struct descent {
    imcl_context *context;
    const char *filter; // of the jobs; sizes that serve every job are searched only with every job
    // With the context's sizes, for a job or, with "", for all. It is infinite for a failure.
    double (*seconds)(void *state, const char *job);
    void *state;
} descent;

// Sets the searched sizes to the smallest or the built-in ones.
void descent_start(const descent *search, bool is_smallest);
// It leaves the winners set.
void descent_run(const descent *search);

#endif
