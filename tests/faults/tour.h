// Every operation at a small size, from cl-bench's checks, with what each should give.
#ifndef TESTS_FAULTS_TOUR_H
#define TESTS_FAULTS_TOUR_H

#include "cl-bench/cases/workload.h"
#include "support/support.h"

typedef struct stop {
    char name[128];
    workload work;            // drawn, and not open
    uint64_t inputs, results; // digests
} stop;

typedef struct tour {
    imcl_context *context;
    size_t count;
    stop stops[64];
} tour;

// A cmocka group's set-up and tear-down, which make a tour its state. The set-up checks each result
// against its reference.
int open_tour(void **state);
// The same, after which new contexts build no program again.
int open_shared_tour(void **state);
int close_tour(void **state);

// Runs an open workload, and tells whether it gave the stop's results.
bool gives_results(const stop *wanted, workload *work);

#endif
