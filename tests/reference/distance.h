// The distance transform in double on the host, and the judge of the library's results.
#ifndef REFERENCE_DISTANCE_H
#define REFERENCE_DISTANCE_H

#include "imcl/distance.h"

// Both fill `squares` with each voxel's signed squared distance. `mask` is packed bytes, with the
// sizes and spacing of `grid`. The first is the definition: it tries every pair of voxels.
void reference_distance_by_pairs(const imcl_layout *grid, const uint8_t *mask,
                                 const imcl_distance_params *params, double *squares);
// The second takes linear time. It is false when out of memory.
bool reference_distance_by_lines(const imcl_layout *grid, const uint8_t *mask,
                                 const imcl_distance_params *params, double *squares);

// A transform's packed outputs, either of which may be NULL.
typedef struct distance_result {
    imcl_type type;
    const void *distances;
    const int32_t *nearest;
} distance_result;

// The index of the first voxel that breaks the promises of imcl/distance.h, or -1.
int64_t reference_distance_first_error(const imcl_layout *grid, const uint8_t *mask,
                                       const imcl_distance_params *params, const double *squares,
                                       const distance_result *result);

#endif
