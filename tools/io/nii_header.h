// The header that an image from NIfTI keeps, and hands on to its results.
#ifndef TOOLS_IO_NII_HEADER_H
#define TOOLS_IO_NII_HEADER_H

#include "io/volume.h"

// These are false for an image that has no NIfTI header.
bool nii_has_two_places(const volume *image);
bool nii_has_intent(const volume *image);
void *nii_copy_header(const void *header);
// Drops what described the old values.
void nii_forget_values(void *header);
// The new grid's steps and first voxel are in the old one's indices.
void nii_regrid_header(void *header, const double spacing[3], const double steps[3],
                       const double first[3]);
void nii_release_header(void *header);

#endif
