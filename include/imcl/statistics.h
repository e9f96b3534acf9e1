// Statistics of each label of a label image.
#ifndef IMCL_STATISTICS_H
#define IMCL_STATISTICS_H

#include "imcl/image.h"

// What to measure besides the count and the size. Without values, the last three are skipped.
typedef enum imcl_measure {
    IMCL_MEASURE_BOX = 1,
    IMCL_MEASURE_CENTROID = 2,
    IMCL_MEASURE_SUM = 4,        // and the mean
    IMCL_MEASURE_RANGE = 8,      // the minimum and the maximum
    IMCL_MEASURE_DEVIATION = 16, // and the sum and the mean
    IMCL_MEASURE_ALL = 31,
} imcl_measure;

typedef struct imcl_statistics_params {
    size_t struct_size;
    unsigned measures; // imcl_measure flags
} imcl_statistics_params;

#define IMCL_STATISTICS_DEFAULTS                                                                   \
    { sizeof(imcl_statistics_params), IMCL_MEASURE_ALL }

// high * 2^64 + low. If it fits an int64_t, that is `low`, cast.
typedef struct imcl_int128 {
    uint64_t low;
    int64_t high;
} imcl_int128;

// What was not measured is NaN, or 0 for an integer.
typedef struct imcl_region {
    int64_t label;              // cast it back if the labels are u64
    uint64_t count;             // of voxels
    double size;                // the count times the voxel's size, in the spacing's units
    int64_t first[3], last[3];  // the box, as x, y and z; both ends lie inside it
    double centroid[3];         // as voxel indices
    double sum, mean, min, max; // NaN if a value is
    double deviation;           // of the population: the variance divides by the count
    imcl_int128 exact_sum, exact_min, exact_max; // of integer values
} imcl_region;

typedef struct imcl_statistics imcl_statistics;

// Measures each label that is present, except 0, and waits for the results.
//
// labels  one channel of any integer type. The numbers may have gaps, or be negative.
// values  one channel of any type and the same sizes, or NULL. No type needs fp64.
//
// Results are the same on every run. A sum of floats is within 1e-7 of the sum of their
// magnitudes; for f64, within 1e-15. Memory follows the number of labels.
//
// Limits: 2^35 voxels, 4e9 along an axis, and 2^29 labels.
IMCL_API imcl_status imcl_measure_labels(imcl_image *labels, imcl_image *values,
                                         imcl_statistics **statistics,
                                         const imcl_statistics_params *params);
// NULL is allowed.
IMCL_API void imcl_statistics_release(imcl_statistics *statistics);

IMCL_API size_t imcl_statistics_count(const imcl_statistics *statistics);
// Regions are in rising order of label. Past the end this gives one whose count is 0.
IMCL_API imcl_region imcl_statistics_at(const imcl_statistics *statistics, size_t index);

// Joins the regions of an image's parts, whose boxes and centroids you have moved to the whole
// image's indices. It sorts them as for labels of `type`, leaves one for each label at the start,
// and returns their number. Counts, boxes, ranges and exact sums stay exact.
IMCL_API size_t imcl_regions_merge(imcl_region *regions, size_t count, imcl_type type);

#endif
