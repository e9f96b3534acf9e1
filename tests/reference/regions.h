// Statistics, selection and contours of packed label images, by their definitions.
#ifndef REFERENCE_REGIONS_H
#define REFERENCE_REGIONS_H

#include "imcl/imcl.h"

typedef struct packed_image {
    imcl_layout layout;
    const void *pixels;
} packed_image;

typedef struct reference_region {
    long double label;
    uint64_t count;
    int64_t first[3], last[3];
    long double places[3], sum, magnitudes, min, max, squared_deviations;
    imcl_int128 exact_sum;
} reference_region;

// By rising label. The caller frees `at`, which is NULL if memory ran out.
typedef struct reference_regions {
    size_t count;
    reference_region *at;
} reference_regions;

// `values` may have no pixels.
reference_regions reference_measure(const packed_image *labels, const packed_image *values);

// Each of these names the first thing that is wrong, or gives NULL.
const char *reference_statistics_fault(const packed_image *labels, const packed_image *values,
                                       unsigned measures, const imcl_statistics *statistics);
const char *reference_selection_fault(const packed_image *labels, const imcl_select_params *params,
                                      const packed_image *selected, uint64_t count);
const char *reference_contours_fault(const packed_image *labels, imcl_contour_kind kind,
                                     const imcl_contours *contours);
const char *reference_outlines_fault(const packed_image *labels, const imcl_outlines *outlines);

// The region that has `label`, or NULL.
reference_region *reference_find(const reference_regions *regions, long double label);
// The label that the library reports as `label`.
long double reference_reported_label(imcl_type type, int64_t label);

#endif
