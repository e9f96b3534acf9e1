#include "common/report.h"
#include "io/nii.h"
#include "io/units.h"

// Sets the nearest unit that NIfTI has, and gives the factor into it.
static double set_unit(nifti_image *header, const char *unit) {
    const double metres = unit_in_metres(unit);
    if (metres == 0)
        return 1;
    header->xyz_units = metres >= 1      ? NIFTI_UNITS_METER
                        : metres >= 1e-3 ? NIFTI_UNITS_MM
                                         : NIFTI_UNITS_MICRON;
    return metres / unit_in_metres(nii_units[header->xyz_units]);
}

static void set_place(nifti_image *header, const volume *image) {
    const affine to_world = place_affine(&image->place, &image->layout);
    const double factor = set_unit(header, image->place.unit);
    for (int i = 0; i < 12; i++)
        header->sto_xyz.m[i / 4][i % 4] = factor * to_world.m[i / 4][i % 4];
    nifti_dmat44_to_quatern(header->sto_xyz, &header->quatern_b, &header->quatern_c,
                            &header->quatern_d, &header->qoffset_x, &header->qoffset_y,
                            &header->qoffset_z, &header->pixdim[1], &header->pixdim[2],
                            &header->pixdim[3], &header->qfac);
    header->sform_code = NIFTI_XFORM_SCANNER_ANAT;
    header->qform_code = affine_is_sheared(&to_world, (const int64_t[]){2, 2, 2}, 1e-4)
                             ? NIFTI_XFORM_UNKNOWN
                             : NIFTI_XFORM_SCANNER_ANAT;
    header->pixdim[4] = image->time_step > 0 ? image->time_step : 1;
    header->time_units = image->time_step > 0 ? NIFTI_UNITS_SEC : NIFTI_UNITS_UNKNOWN;
}

static bool is_rgb(const volume *image) {
    return image->channel_kind == CHANNELS_COLOUR && image->layout.type == IMCL_U8 &&
           image->layout.channels >= 3;
}

static void set_contents(nifti_image *header, const volume *image) {
    const imcl_layout *layout = &image->layout;
    const bool is_vector =
        image->channel_kind == CHANNELS_VECTOR || (layout->channels > 1 && !is_rgb(image));
    for (int axis = 1; axis <= 7; axis++)
        header->dim[axis] = axis <= 4 + is_vector ? volume_size_along(image, "xyztc"[axis - 1]) : 1;
    header->dim[0] = 7; // for the update to take every size
    nifti_update_dims_from_array(header);
    header->ndim = header->dim[0] = is_vector ? 5 : image->times > 1 ? 4 : layout->axes;
    header->datatype = nii_datatypes[layout->type];
    if (is_rgb(image))
        header->datatype = layout->channels == 3 ? DT_RGB24 : DT_RGBA32;
    nifti_datatype_sizes(header->datatype, &header->nbyper, &header->swapsize);
    header->scl_slope = image->slope;
    header->scl_inter = image->intercept;
    if (is_vector && header->intent_code == NIFTI_INTENT_NONE)
        header->intent_code = NIFTI_INTENT_VECTOR;
}

static bool write_header(nifti_image *header, bool is_paired, stream *file) {
    stored_header stored;
    const char no_extensions[EXTENDER_BYTES] = {0};
    bool is_large = false;
    for (int axis = 1; axis <= 5; axis++)
        is_large = is_large || header->dim[axis] > INT16_MAX;
    const size_t bytes = is_large ? sizeof stored.second : sizeof stored.first;
    header->nifti_type = (is_large ? NIFTI_FTYPE_NIFTI2_1 : NIFTI_FTYPE_NIFTI1_1) + is_paired;
    header->iname_offset = is_paired ? 0 : (int64_t)(bytes + sizeof no_extensions);
    if (is_large ? nifti_convert_nim2n2hdr(header, &stored.second)
                 : nifti_convert_nim2n1hdr(header, &stored.first))
        return FAIL("%s: the image does not fit a NIfTI header", file->path);
    if (is_large)
        memcpy(stored.second.magic, is_paired ? "ni2\0\r\n\032\n" : "n+2\0\r\n\032\n",
               sizeof stored.second.magic);
    return stream_write(file, &stored, bytes) &&
           stream_write(file, no_extensions, sizeof no_extensions);
}

bool nii_write(const volume *image, stream *file, stream *data) {
    nifti_image *header =
        image->nifti_header ? nifti_copy_nim_info(image->nifti_header) : nifti_simple_init_nim();
    if (!header)
        return FAIL("out of memory");
    if (!image->nifti_header)
        set_place(header, image);
    set_contents(header, image);
    const bool is_written = write_header(header, data != file, file) &&
                            volume_write_samples(image, is_rgb(image) ? "cxyzt" : "xyztc", data);
    nifti_image_free(header);
    return is_written;
}
