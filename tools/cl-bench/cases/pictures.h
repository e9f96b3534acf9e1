// The pictures that the cases run on. They are the same on every machine.
#ifndef TOOLS_CL_BENCH_PICTURES_H
#define TOOLS_CL_BENCH_PICTURES_H

#include "io/volume.h"

typedef enum picture_kind {
    PICTURE_BLOBS,   // noise smoothed at sigma 6 and cut at its mean
    PICTURE_NOISE,   // half of the voxels, at random
    PICTURE_SPARSE,  // all but one voxel in 100,000
    PICTURE_BALL,    // one ball that nearly fills the grid
    PICTURE_CLASSES, // the blobs, cut into boxes of seven values
    PICTURE_SPIRAL,
    PICTURE_COMB,
    PICTURE_CHECKER,
    PICTURE_DOT,   // one voxel
    PICTURE_HOLE,  // all but one voxel
    PICTURE_PLANE, // all but a diagonal plane
    PICTURE_RINGS, // all but thin rings or shells about the centre
    PICTURE_FULL,
    PICTURE_EMPTY,
    PICTURE_MRI,   // a scan from a file, cut at zero
    PICTURE_SCENE, // no mask: see scene_make
} picture_kind;

const char *picture_name(picture_kind kind);

// From 0 up to 1, and the same for the same arguments.
float random_at(int64_t index, unsigned seed);

// What the blobs are cut from, at 0. The caller frees it.
float *smooth_noise(const imcl_layout *grid);

// Makes a packed u8 mask with the sizes of `grid`, or for the MRI those of the file.
bool picture_make(picture_kind kind, const imcl_layout *grid, const char *mri_path, volume *mask);

#endif
