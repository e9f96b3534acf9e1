// Which cases run, and at what sizes.
#ifndef TOOLS_CL_BENCH_SELECTION_H
#define TOOLS_CL_BENCH_SELECTION_H

#include "case.h"

enum { MAX_CASES = 256 };

typedef struct selected_case {
    char name[128]; // "distance/512x512x512/blobs/nearest"
    const operation *operation;
    const bench_case *spec;
    imcl_layout grid;
} selected_case;

typedef struct selection {
    size_t count;
    selected_case cases[MAX_CASES];
} selection;

// Whether `name` holds one of the comma-separated parts of `filter`, which may be NULL.
bool passes_filter(const char *name, const char *filter);

typedef struct wishes {
    bool are_checks;
    const imcl_layout *size; // for every case. With NULL, each one's own is halved until it fits.
    int64_t most_voxels;     // or 0 for as many as suit the device
    const char *filter, *mri_path;
} wishes;

void select_cases(const imcl_device_info *device, const wishes *wanted, selection *selected);

#endif
