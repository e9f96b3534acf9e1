// Scoring one mask against another.
#ifndef IMCL_COMPARE_H
#define IMCL_COMPARE_H

#include "imcl/image.h"

// A mask's surface is its voxels that share a face with a zero voxel or with the image's edge; an
// axis of one voxel has no edge. Each has a distance to the other mask's surface.
typedef struct imcl_mask_scores {
    uint64_t voxels[2], shared_voxels;
    double dice;
    double hausdorff;    // the greatest distance
    double hausdorff_95; // the greater of the two surfaces' 95th percentiles, interpolated linearly
    double mean_distance; // over both surfaces together
} imcl_mask_scores;

// Waits for the scores. Distances are in the units of the first mask's spacing. Two empty masks
// have a Dice of 1 and distances of 0; if only one is empty, Dice is 0 and the distances are
// infinite.
//
// first, second  one channel each, of any type, whose non-zero voxels count
//
// Limits: under 2^32 voxels, and those of imcl_distance.
IMCL_API imcl_status imcl_compare_masks(imcl_image *first, imcl_image *second,
                                        imcl_mask_scores *scores);

#endif
