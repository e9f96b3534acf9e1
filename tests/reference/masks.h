// Operations on packed masks of 0 and 1, with the sizes and spacing of `grid`. Those that return
// a bool are false when out of memory.
#ifndef REFERENCE_MASKS_H
#define REFERENCE_MASKS_H

#include "imcl/compare.h"
#include "imcl/morphology.h"

// `result` may be `mask`.
bool reference_morphology(const imcl_layout *grid, const uint8_t *mask,
                          const imcl_morphology_params *params, uint8_t *result);
bool reference_fill_holes(const imcl_layout *grid, const uint8_t *mask, int connectivity,
                          uint8_t *filled);
// Whether each voxel has one of the nearest labels within reach, which go up to `most`, or else 0.
bool reference_is_grown(const imcl_layout *grid, const uint8_t *labels, uint8_t most,
                        double distance, const uint8_t *grown);

bool reference_compare(const imcl_layout *grid, const uint8_t *first, const uint8_t *second,
                       imcl_mask_scores *scores);
bool reference_scores_agree(const imcl_mask_scores *got, const imcl_mask_scores *wanted);

// Of `count` whole numbers from 0 to 65,535, by the least variance within the classes.
double reference_otsu(const uint16_t *values, int64_t count);

#endif
