// The pictures that are hardest to label, for the tests and for cl-bench.
#ifndef REFERENCE_SHAPES_H
#define REFERENCE_SHAPES_H

#include "imcl/layout.h"

// One line that winds in to the middle of each slice.
bool is_on_spiral(const int64_t size[3], const int64_t at[3]);
// Teeth that meet only in the last row of the last slice.
bool is_on_comb(const int64_t size[3], const int64_t at[3]);
bool is_on_checker(const int64_t at[3]);

void place_of_voxel(const int64_t size[3], int64_t index, int64_t at[3]);

#endif
