// Where an image lies in space, in terms that do not depend on its file's format.
#ifndef TOOLS_IO_PLACE_H
#define TOOLS_IO_PLACE_H

#include "imcl/layout.h"

// From voxel indices, with 1 as the fourth, to right, anterior and superior.
typedef struct affine {
    double m[3][4];
} affine;

typedef struct place {
    // Of the space, if the file gives the axes' directions. If it does not, this is 0, `to_world`
    // has only the origin, and the axes run left, posterior and superior, as ITK takes them.
    int dimensions;
    affine to_world;
    int nrrd_space;
    int tiff_orientation; // 0, unless viewers are told to turn or mirror it
    bool has_y_up;        // as a NIfTI's viewers show it
    char unit[24];        // or ""
} place;

affine place_affine(const place *own, const imcl_layout *layout);
double affine_step(const affine *transform, int axis);
// Whether two axes that have more than one voxel are not at right angles.
bool affine_is_sheared(const affine *transform, const int64_t size[3], double tolerance);
// Gives a step that is missing, as a 2D image's third is, the direction of the others' normal.
void affine_complete(affine *transform, int axes);
// The same for any step of length 0.
void affine_mend(affine *transform);
// The new grid's steps and first voxel are in the old one's indices.
void affine_regrid(affine *transform, const double steps[3], const double first[3]);
// Whether every voxel is nearer to its partner than half a step.
bool affines_agree(const affine *a, const affine *b, const int64_t size[3]);

// Whether it says more than a file without directions could.
bool place_is_turned(const place *own);

#endif
