// What a benchmark case is. An operation adds one file with its table of cases.
#ifndef TOOLS_CL_BENCH_CASE_H
#define TOOLS_CL_BENCH_CASE_H

#include "imcl/imcl.h"
#include "pictures.h"

#include <string.h>

enum { MAX_SOURCES = IMCL_MAX_FRAMES, MAX_OUTPUTS = 2 };

typedef struct bench_case bench_case;

// One case, ready to run on the device.
typedef struct workload {
    const bench_case *spec;
    volume picture;
    imcl_image *input, *outputs[MAX_OUTPUTS];
    imcl_image
        *sources[MAX_SOURCES]; // made from the input, for an operation that reads them instead

    imcl_table *table;
    float *table_values;
    imcl_lut *lut;

    // What the latest run gave back on the host.
    uint64_t count;
    imcl_statistics *statistics;
    imcl_contours *contours;
} workload;

typedef struct operation {
    const char *name;
    const bench_case *cases; // ending in one with no size
    // Whether a case makes sense with another number of axes. May be NULL.
    bool (*suits)(const bench_case *spec, int axes);
    // Adjusts the picture's layout, before it goes to the device. May be NULL.
    void (*lay_out)(const bench_case *spec, imcl_layout *layout);
    imcl_status (*create_images)(workload *work);
    imcl_status (*run)(workload *work);
    // `results` are the outputs, packed on the host.
    bool (*is_right)(const workload *work, void *const results[MAX_OUTPUTS]);
    // Makes the input for a grid, instead of the picture. May be NULL.
    bool (*make_input)(const bench_case *spec, const imcl_layout *grid, volume *input);
} operation;

struct bench_case {
    int64_t size[3]; // unused axes are 0
    picture_kind picture;
    const char *variant; // or ""
};

static inline bool is_variant(const bench_case *spec, const char *name) {
    return !strcmp(spec->variant, name);
}

static inline bool is_2d(const bench_case *spec, int axes) {
    (void)spec;
    return axes == 2;
}

// The first source is the input as f32, and the first output is like it.
imcl_status create_float_images(workload *work);
// A cube of random values, whose side follows "side" in the variant.
imcl_status make_random_table(workload *work, int channels);

extern const operation distance_operation, label_operation, statistics_operation,
    selection_operation, contours_operation, gaussian_operation, fusion_operation,
    pyramid_operation, lookup_operation, lut_operation, resample_operation;

#endif
