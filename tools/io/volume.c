#include "common/allocate.h"
#include "common/report.h"
#include "io/axes.h"
#include "io/losses.h"
#include "io/nii_header.h"
#include "io/units.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool volume_describe_like(const volume *model, volume *image) {
    *image = *model;
    image->pixels = NULL;
    image->notes = (photo_notes){0};
    return !model->nifti_header || (image->nifti_header = nii_copy_header(model->nifti_header)) ||
           FAIL("out of memory");
}

bool volume_create_like(const volume *model, imcl_type type, int channels, volume *image) {
    const volume blank = {.layout = imcl_layout_like(&model->layout, type, channels),
                          .times = 1,
                          .slope = 1,
                          .place = model->place,
                          .nifti_header = model->nifti_header};
    if (!volume_describe_like(&blank, image))
        return false;
    nii_forget_values(image->nifti_header);
    volume_set_order(image, "xyzct");
    image->pixels = allocate(imcl_layout_bytes(&image->layout));
    return image->pixels != NULL;
}

bool volume_create_on_grid(const volume *model, const imcl_layout *grid, const double offset[3],
                           imcl_type type, volume *image) {
    volume moved = *model;
    moved.layout = *grid;
    if (!volume_create_like(&moved, type, 1, image))
        return false;
    double steps[3], first[3];
    for (int axis = 0; axis < 3; axis++) {
        steps[axis] = grid->spacing[axis] / model->layout.spacing[axis];
        first[axis] = offset[axis] / model->layout.spacing[axis];
    }
    image->place.to_world = place_affine(&model->place, &model->layout);
    affine_regrid(&image->place.to_world, steps, first);
    if (image->nifti_header)
        nii_regrid_header(image->nifti_header, grid->spacing, steps, first);
    return true;
}

void volume_keep_spacing(volume *image) {
    double steps[3];
    if (image->place.dimensions)
        affine_mend(&image->place.to_world);
    for (int axis = 0; axis < 3; axis++) {
        const double old = affine_step(&image->place.to_world, axis);
        steps[axis] = old > 0 ? image->layout.spacing[axis] / old : 1;
    }
    affine_regrid(&image->place.to_world, steps, (const double[3]){0});
    if (nii_has_two_places(image) || nii_has_intent(image))
        note_unread(image, "the rest of the NIfTI header");
    nii_release_header(image->nifti_header);
    image->nifti_header = NULL;
    *image->spacing_doubt = '\0';
}

bool volumes_overlay(const char *first_path, const volume *first, const char *second_path,
                     const volume *second) {
    const int64_t *a = first->layout.size, *b = second->layout.size;
    if (memcmp(a, b, sizeof first->layout.size) != 0)
        return FAIL("%s is %" PRId64 "x%" PRId64 "x%" PRId64 ", but %s is %" PRId64 "x%" PRId64
                    "x%" PRId64,
                    first_path, a[0], a[1], a[2], second_path, b[0], b[1], b[2]);
    affine other = second->place.to_world;
    for (int i = 0; i < 12; i++)
        other.m[i / 4][i % 4] *= unit_ratio(second->place.unit, first->place.unit);
    return !first->place.dimensions || !second->place.dimensions ||
           affines_agree(&first->place.to_world, &other, a) ||
           FAIL("%s and %s lie differently in space; resample one onto the other", first_path,
                second_path);
}

void volume_replace(volume *image, volume *successor) {
    successor->notes = image->notes;
    image->notes = (photo_notes){0};
    volume_release(image);
    *image = *successor;
}

void volume_release(volume *image) {
    free(image->pixels);
    nii_release_header(image->nifti_header);
    free(image->notes.exif.bytes);
    free(image->notes.xmp.bytes);
    free(image->notes.iptc.bytes);
    free(image->notes.profile.bytes);
    for (int i = 0; i < COLOUR_CHUNKS; i++)
        free(image->notes.colour_chunks[i].bytes);
    *image = (volume){0};
}
