// Runs one case: makes its input, times it, and checks every voxel of its result.
#ifndef TOOLS_CL_BENCH_MEASURE_H
#define TOOLS_CL_BENCH_MEASURE_H

#include "cases/workload.h"
#include "timing.h"

typedef struct settings {
    const char *mri_path;
    const char *input_folder; // where to save the inputs, or NULL
    bool times_kernels;
} settings;

typedef struct measurement {
    imcl_layout grid;
    timing times;
    double moved_bytes; // the input and the outputs, once each
    double cost;        // its time for each of those bytes, over its tuned case's; or 0
    uint64_t scratch_bytes;
    bool is_right;
    imcl_profile *kernels; // of all the calls, or NULL; the caller releases it
    char input_path[4096]; // or ""
} measurement;

bool measure_case(cl_command_queue queue, const selected_case *chosen, const settings *given,
                  measurement *measured);

#endif
