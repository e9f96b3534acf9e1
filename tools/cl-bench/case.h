// What a benchmark case is. An operation adds one file with its table of cases.
#ifndef TOOLS_CL_BENCH_CASE_H
#define TOOLS_CL_BENCH_CASE_H

#include "imcl/imcl.h"
#include "pictures.h"

enum { MAX_OUTPUTS = 2 };

typedef struct bench_case bench_case;

// One case, ready to run on the device.
typedef struct workload {
    const bench_case *spec;
    volume picture;
    imcl_image *input, *outputs[MAX_OUTPUTS];
} workload;

typedef struct operation {
    const char *name;
    const bench_case *cases; // ending in one with no size
    // Adjusts the picture's layout, before it goes to the device.
    void (*lay_out)(const bench_case *spec, imcl_layout *layout);
    imcl_status (*create_outputs)(workload *work);
    imcl_status (*run)(const workload *work);
    // `results` are the outputs, packed on the host.
    bool (*is_right)(const workload *work, void *const results[MAX_OUTPUTS]);
} operation;

struct bench_case {
    int64_t size[3]; // unused axes are 0
    picture_kind picture;
    const char *variant; // or ""
};

extern const operation distance_operation;

#endif
