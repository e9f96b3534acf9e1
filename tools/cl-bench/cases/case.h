// What a case is. An operation adds one file with its tables of cases.
#ifndef TOOLS_CL_BENCH_CASE_H
#define TOOLS_CL_BENCH_CASE_H

#include "disguise.h"
#include "pictures.h"

#include <string.h>

enum { MAX_SOURCES = IMCL_MAX_FRAMES, MAX_OUTPUTS = 2, GUARD_BYTES = 4096, GARBAGE = 0xA5 };
enum { FIRST_OUTPUT = 1 + MAX_SOURCES, STAND_INS = FIRST_OUTPUT + MAX_OUTPUTS };

// The error of a result before it is rounded to an integer. Two devices then differ by at most 1.
#define MOST_LEVELS 0.49

typedef struct bench_case bench_case;

// One case, ready to run on the device.
typedef struct workload {
    const struct operation *operation;
    const bench_case *spec;
    volume picture;
    bool is_on_host; // the input and the outputs are wrapped host images
    imcl_image *input, *outputs[MAX_OUTPUTS];
    // Made from the input, for an operation that reads them instead.
    imcl_image *sources[MAX_SOURCES];
    void *source_pixels; // of the first, if it is on the host
    // Each output between its guards, and the host's copy of that.
    imcl_image *guarded[MAX_OUTPUTS];
    uint8_t *guarded_bytes[MAX_OUTPUTS];
    // What the operation is given instead, in a disguise: the input, the sources, the outputs.
    disguise worn;
    imcl_image *stand_ins[STAND_INS];

    imcl_table *table;
    float *table_values;
    imcl_lut *lut;

    // What the latest run gave back on the host.
    uint64_t count;
    imcl_mask_scores scores;
    imcl_statistics *statistics;
    imcl_contours *contours;
    imcl_outlines *outlines;
} workload;

typedef struct operation {
    const char *name;
    // Each ends in one with no size. The checks are quick, and reach every kernel's main variants.
    const bench_case *cases, *checks;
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
    // Words apart by dashes, or "". With "host" the images are wrapped host memory, and with
    // "slabs" also too large for their context. With "mapped" the host writes and reads them at
    // each run.
    const char *variant;
};

static inline bool has_word(const bench_case *spec, const char *word) {
    return strstr(spec->variant, word) != NULL;
}

static inline bool is_2d(const bench_case *spec, int axes) {
    (void)spec;
    return axes == 2;
}

// The pixel type that the variant names, or else `usual`.
imcl_type type_in(const bench_case *spec, imcl_type usual);

// Makes the next output, between guards. It starts as garbage, so a voxel that is never written
// cannot pass.
imcl_status add_output(workload *work, const imcl_layout *layout);
// The same, with one channel and the picture's sizes.
imcl_status add_output_of(workload *work, imcl_type type);
// Whether a packed output's value is within `tolerance`, apart from an integer's rounding.
bool is_near(imcl_type type, const void *pixels, int64_t index, double wanted, double tolerance);

// Makes the first source, of f32, where the input is.
imcl_status add_float_source(workload *work);
// The first source is the input as f32, and the first output has the variant's type, or f32.
imcl_status create_float_images(workload *work);
// A cube of random values, whose side follows "side" in the variant.
imcl_status make_random_table(workload *work, int channels);

// Exposures of a smooth scene, as the slices of a volume whose rows hold all channels. They are RGB
// in u8, unless the variant says "grey", "rgba" or a type.
bool scene_make(const bench_case *spec, const imcl_layout *grid, int count, volume *frames);
imcl_layout scene_frame(const workload *work);

extern const operation convert_operation, distance_operation, label_operation, statistics_operation,
    selection_operation, contours_operation, gaussian_operation, fusion_operation,
    pyramid_operation, lookup_operation, lut_operation, resample_operation, threshold_operation,
    morphology_operation, compare_operation, maxima_operation, watershed_operation,
    outlines_operation;

#endif
