#include "io/nii_header.h"
#include "io/nii.h"

void *nii_copy_header(const void *header) {
    return nifti_copy_nim_info(header);
}

void nii_release_header(void *header) {
    nifti_image_free(header);
}

static void regrid(nifti_dmat44 *transform, const double steps[3], const double first[3]) {
    affine own = affine_of_nii(transform);
    affine_regrid(&own, steps, first);
    memcpy(transform->m, own.m, sizeof own.m);
}

void nii_regrid_header(void *header, const double spacing[3], const double steps[3],
                       const double first[3]) {
    nifti_image *own = header;
    regrid(&own->sto_xyz, steps, first);
    regrid(&own->qto_xyz, steps, first);
    own->qoffset_x = own->qto_xyz.m[0][3];
    own->qoffset_y = own->qto_xyz.m[1][3];
    own->qoffset_z = own->qto_xyz.m[2][3];
    const affine sform = affine_of_nii(&own->sto_xyz);
    // pixdim is part of a qform. Without one, it may have been wrong, and need only agree now.
    for (int axis = 0; axis < 3; axis++) {
        const double step = own->sform_code ? affine_step(&sform, axis) : 0;
        if (own->qform_code)
            own->pixdim[axis + 1] *= steps[axis];
        else
            own->pixdim[axis + 1] = step > 0 ? step : spacing[axis];
    }
    // These tell when each of the old slices was taken.
    own->slice_code = 0;
    own->slice_start = own->slice_end = 0;
}

void nii_forget_values(void *header) {
    nifti_image *own = header;
    if (!own)
        return;
    own->cal_min = own->cal_max = 0;
    own->intent_code = NIFTI_INTENT_NONE;
    own->intent_p1 = own->intent_p2 = own->intent_p3 = 0;
    own->intent_name[0] = own->descrip[0] = own->aux_file[0] = '\0';
}

bool nii_has_two_places(const volume *image) {
    const nifti_image *header = image->nifti_header;
    if (!header || !header->qform_code || !header->sform_code)
        return false;
    const affine qform = affine_of_nii(&header->qto_xyz);
    return !affines_agree(&qform, &image->place.to_world, image->layout.size);
}

bool nii_has_intent(const volume *image) {
    const nifti_image *header = image->nifti_header;
    return header && header->intent_code != NIFTI_INTENT_NONE &&
           header->intent_code != NIFTI_INTENT_VECTOR;
}
