// Which cases run, and at what sizes.
#ifndef TOOLS_CL_BENCH_SELECTION_H
#define TOOLS_CL_BENCH_SELECTION_H

#include "case.h"

enum { MAX_CASES = 1024, MAX_DRAWS = 1000 };

typedef struct selected_case {
    char name[128]; // "distance/512x512x512/blobs/nearest"
    const operation *operation;
    const bench_case *spec;
    imcl_layout grid;
    disguise worn;
    const struct selected_case *tuned; // the earlier case to compare this one with, or NULL
} selected_case;

typedef struct selection {
    size_t count;
    selected_case cases[MAX_CASES];
    struct {
        bench_case spec;
        char variant[64];
    } drawn[MAX_DRAWS]; // what a sweep's cases point to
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

// The parts of that, for a sweep.
int64_t most_voxels(const imcl_device_info *device, const wishes *wanted);
selected_case fitted_case(const operation *own, const bench_case *spec,
                          const imcl_device_info *device, const wishes *wanted);
void name_case(selected_case *each);
// Names it, and says whether it passes the filter and can run.
bool name_if_wanted(selected_case *each, const imcl_device_info *device, const wishes *wanted);
// It returns the selection's case of that name, which it adds if there is none.
const selected_case *add_case(selection *selected, const selected_case *each);

#endif
