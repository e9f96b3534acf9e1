// Images in host memory, and the files that hold them. A file's ending gives its format.
#ifndef TOOLS_IO_VOLUME_H
#define TOOLS_IO_VOLUME_H

#include "imcl/layout.h"

typedef struct volume {
    imcl_layout layout; // without gaps; but for a photo's, channels lie in planes
    void *pixels;
    bool is_vector;          // the channels are x, y and z, even if there is only one
    bool has_labels;         // a preview gives each number a colour
    double slope, intercept; // a value is slope * pixel + intercept
    void *nifti_header;      // where the image lies in space, if it came from NIfTI
    double origin[3];        // or else
    char spacing_doubt[128]; // why the file's spacing cannot be trusted, or ""
} volume;

bool volume_read(const char *path, volume *image);

// A zeroed volume that overlays `model`.
bool volume_create_like(const volume *model, imcl_type type, int channels, volume *image);

// A zeroed volume on another grid along the same axes, which starts `offset` from the model's.
bool volume_create_on_grid(const volume *model, const imcl_layout *grid, const double offset[3],
                           imcl_type type, volume *image);

// Pixel `index`, in the order of memory, before scaling. A long double holds any 64-bit integer on
// most machines.
long double volume_stored_at(const volume *image, int64_t index);

// The values as f32, with the file's scaling applied. It fails for one that is too large.
bool volume_to_floats(const char *path, const volume *image, volume *floats);

// One byte for each pixel: whether its value is above `*threshold` or, with none, is not zero.
bool volume_to_mask(const volume *image, const double *threshold, volume *mask);
// The same in u64, where foreground pixels are equal only if their values are.
bool volume_to_classes(const volume *image, const double *threshold, volume *classes);

static inline bool volume_is_scaled(const volume *image) {
    return image->slope != 1 || image->intercept != 0;
}

// Fails unless their voxels match one to one, as far as their files tell.
bool volumes_overlay(const char *first_path, const volume *first, const char *second_path,
                     const volume *second);

void volume_release(volume *image);

#endif
