#ifndef TOOLS_CL_BENCH_TIMING_H
#define TOOLS_CL_BENCH_TIMING_H

#include "imcl/context.h"

typedef struct timing {
    double first;  // seconds for the first call, which builds the kernels
    double median; // seconds, once warm
    double spread; // between the quartiles, as a share of the median
    int calls;     // all of them
} timing;

// Wall clock from each call to its finished result. `call` reports its own failure.
bool time_calls(imcl_context *context, bool (*call)(void *state), void *state, timing *times);

#endif
