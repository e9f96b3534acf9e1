#ifndef REFERENCE_LABEL_H
#define REFERENCE_LABEL_H

#include "imcl/label.h"

// Labels a packed u8 image of under 2^32 voxels, one voxel at a time, and returns the count.
uint32_t reference_label(const imcl_layout *grid, const uint8_t *mask,
                         const imcl_label_params *params, uint32_t *labels);

#endif
