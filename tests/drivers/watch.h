// The linker sends every OpenCL call and every allocation of a test program through watch.c, which
// counts what is held, and fails calls on request.
#ifndef TESTS_DRIVERS_WATCH_H
#define TESTS_DRIVERS_WATCH_H

#include "imcl/api.h"

typedef struct holdings {
    long host_bytes, device_bytes;
    long references, mappings; // of OpenCL objects
} holdings;

holdings watch_holdings(void);
long watch_launches(void);

typedef struct failure {
    long call;     // which one fails, from 1
    bool persists; // and all after it, but for questions
    cl_int result;
} failure;

void watch_fail(failure wanted);
// Gives the name of the first function that failed, or NULL if there were too few calls.
const char *watch_stop_failing(void);

// Whether more is held than `before`, but for mappings if the plan let nothing be unmapped.
bool watch_has_leaked(holdings before, failure followed);

// From now on a program is really built only once, so that a new context is quick.
void watch_share_programs(void);

#endif
