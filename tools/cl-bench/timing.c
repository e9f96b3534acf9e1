#include "timing.h"
#include "common/clock.h"
#include "common/report.h"

#include <stdlib.h>

enum { MIN_RUNS = 5, MAX_RUNS = 101 };
static const double warm_up_seconds = 0.05, measuring_seconds = 0.3;

static int by_value(const void *a, const void *b) {
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static bool time_once(imcl_context *context, bool (*call)(void *), void *state, double *seconds) {
    const double start = seconds_now();
    const bool is_done = call(state) && succeeded(imcl_finish(context));
    *seconds = seconds_now() - start;
    return is_done;
}

bool time_calls(imcl_context *context, bool (*call)(void *state), void *state, timing *times) {
    double runs[MAX_RUNS], spent = 0;
    *times = (timing){.calls = 1};
    if (!time_once(context, call, state, &times->first))
        return false;
    // A GPU takes a while to raise its clock.
    for (; spent < warm_up_seconds; times->calls++) {
        if (!time_once(context, call, state, &runs[0]))
            return false;
        spent += runs[0];
    }

    int count = 0;
    for (spent = 0; count < MIN_RUNS || (count < MAX_RUNS && spent < measuring_seconds); count++) {
        if (!time_once(context, call, state, &runs[count]))
            return false;
        spent += runs[count];
    }
    qsort(runs, (size_t)count, sizeof *runs, by_value);
    times->calls += count;
    times->median = runs[count / 2];
    times->spread = (runs[3 * count / 4] - runs[count / 4]) / times->median;
    return true;
}
