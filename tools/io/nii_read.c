#include "common/report.h"
#include "io/losses.h"
#include "io/nii.h"
#include "io/units.h"

#include <inttypes.h>
#include <unistd.h>

typedef struct parsed_header {
    stored_header native;
    int version; // 0 for ANALYZE
    int64_t bytes;
} parsed_header;

// The conversion prints some faults, and silently mends others, such as a negative size.
static nifti_image *convert(stored_header stored, parsed_header *parsed) {
    const nifti_1_header *first = &parsed->native.first;
    const nifti_2_header *second = &parsed->native.second;
    parsed->native = stored;
    if (stored.first.sizeof_hdr != parsed->bytes)
        swap_nifti_header(&parsed->native, parsed->version == 2 ? 2 : 1);
    if (parsed->version == 2)
        return second->dim[0] >= 1 && second->dim[0] <= 7 && nifti_hdr2_looks_good(second) &&
                       second->datatype > DT_BINARY && second->vox_offset >= 0
                   ? nifti_convert_n2hdr2nim(stored.second, NULL)
                   : NULL;
    return first->dim[0] >= 1 && first->dim[0] <= 7 && nifti_hdr1_looks_good(first) &&
                   first->datatype > DT_BINARY && first->vox_offset >= 0 &&
                   first->vox_offset < (float)INT_MAX
               ? nifti_convert_n1hdr2nim(stored.first, NULL)
               : NULL;
}

static bool read_header(stream *file, parsed_header *parsed, volume *image) {
    stored_header stored = {0};
    nifti_set_debug_level(0);
    if (!stream_start_inflating(file) || !stream_read(file, &stored, sizeof stored.first))
        return false;
    parsed->version = nifti_header_version((const char *)&stored, sizeof stored.first);
    const size_t rest = parsed->version == 2 ? sizeof stored.second - sizeof stored.first : 0;
    parsed->bytes = (int64_t)(sizeof stored.first + rest);
    return stream_read(file, (char *)&stored + sizeof stored.first, rest) &&
           ((parsed->version >= 0 && (image->nifti_header = convert(stored, parsed))) ||
            FAIL("%s: this is not a NIfTI file, or its header is damaged", file->path));
}

// The sform and pixdim both claim to give the voxel size.
static void doubt_spacing(const parsed_header *parsed, volume *image) {
    const nifti_image *header = image->nifti_header;
    for (int axis = 0; axis < 3; axis++) {
        const double step = affine_step(&image->place.to_world, axis);
        const double stored = fabs(parsed->version == 2 ? parsed->native.second.pixdim[axis + 1]
                                                        : parsed->native.first.pixdim[axis + 1]);
        if (image->layout.size[axis] == 1)
            continue;
        if (!(stored > 0 && isfinite(stored))) {
            snprintf(image->spacing_doubt, sizeof image->spacing_doubt,
                     "the voxel size along %c is %g", "xyz"[axis], stored);
        } else if (header->sform_code && fabs(step / stored - 1) > 0.01) {
            image->has_two_spacings = true;
            snprintf(image->spacing_doubt, sizeof image->spacing_doubt,
                     "the voxel size along %c is %g in pixdim but %g in the sform", "xyz"[axis],
                     stored, step);
        }
    }
}

static bool describe_type(const char *path, int datatype, volume *image) {
    if (datatype == DT_RGB24 || datatype == DT_RGBA32) {
        image->layout.channels = datatype == DT_RGB24 ? 3 : 4;
        image->channel_kind = CHANNELS_COLOUR;
        return true;
    }
    for (image->layout.type = IMCL_U8; image->layout.type <= IMCL_F64; image->layout.type++)
        if (nii_datatypes[image->layout.type] == datatype)
            return true;
    return FAIL("%s: voxels of type %s are not plain numbers", path,
                nifti_datatype_string(datatype));
}

static bool describe_axes(const char *path, const nifti_image *header, volume *image) {
    const int known = image->channel_kind == CHANNELS_COLOUR ? 4 : 5;
    for (int axis = 1; axis <= header->dim[0]; axis++) {
        if (axis <= known)
            volume_set_size(image, "xyztc"[axis - 1], header -> dim[axis]);
        else if (header->dim[axis] > 1)
            return FAIL("%s: the image has %" PRId64 " entries along axis %d, beyond time and "
                        "channels",
                        path, header->dim[axis], axis);
        if (axis <= 3)
            image->layout.spacing[axis - 1] = fabs(header->pixdim[axis]);
    }
    const int unit = header->time_units || header->dt == 1 ? header->time_units : NIFTI_UNITS_SEC;
    if (image->times > 1 && unit >= NIFTI_UNITS_SEC && unit <= NIFTI_UNITS_USEC)
        image->time_step = header->dt / pow(1000, (double)(unit - NIFTI_UNITS_SEC) / 8);
    return true;
}

static void describe_rest(const parsed_header *parsed, volume *image) {
    const nifti_image *header = image->nifti_header;
    // SPM keeps an ANALYZE file's scaling where NIfTI came to have it.
    const double slope = parsed->version ? header->scl_slope : parsed->native.first.scl_slope;
    const double intercept = parsed->version ? header->scl_inter : parsed->native.first.scl_inter;
    if (slope != 0 && isfinite(slope) && image->channel_kind != CHANNELS_COLOUR) {
        image->slope = slope;
        image->intercept = isfinite(intercept) ? intercept : 0;
    }
    if (header->sform_code || header->qform_code)
        image->place = (place){
            .dimensions = 3,
            .to_world = affine_of_nii(header->sform_code ? &header->sto_xyz : &header->qto_xyz)};
    image->place.has_y_up = true;
    if (header->xyz_units > 0 && header->xyz_units < (int)COUNT(nii_units))
        place_set_unit(&image->place, nii_units[header->xyz_units]);
    if (!parsed->version)
        note_unread(image, "ANALYZE's orientation and origin, on which programs disagree");
    doubt_spacing(parsed, image);
}

static bool read_voxels(stream *file, int64_t gap, volume_part *part, volume *image) {
    const nifti_image *header = image->nifti_header;
    return stream_skip(file, gap) &&
           read_pixels(file, image->channel_kind == CHANNELS_COLOUR ? "cxyzt" : "xyztc",
                       header->byteorder != nifti_short_order(), part, image);
}

// The other file of a pair. Either may be gzipped alone.
static bool find_partner(const char *path, const char *plain, const char *gzipped,
                         char partner[PATH_MAX]) {
    const bool is_gzipped = ending_of(path)->is_gzipped;
    char unlike[PATH_MAX];
    if (!path_beside(path, is_gzipped ? gzipped : plain, partner) ||
        !path_beside(path, is_gzipped ? plain : gzipped, unlike))
        return false;
    if (access(partner, F_OK) != 0 && access(unlike, F_OK) == 0)
        memcpy(partner, unlike, PATH_MAX);
    return outputs_spare(partner);
}

static bool names_voxels(const char *path) {
    return !ending_of(path)->serves;
}

static bool read_paired_voxels(const char *path, volume_part *part, volume *image) {
    const nifti_image *header = image->nifti_header;
    char partner[PATH_MAX];
    stream file;
    if (!names_voxels(path)) {
        if (!ending_of(path)->data_ending)
            return FAIL("%s: this is a header alone, whose name must end in .hdr", path);
        if (!find_partner(path, ".img", ".img.gz", partner))
            return false;
        path = partner;
    }
    return stream_open(path, &file) &&
           stream_close(&file, (!ending_of(path)->is_gzipped || stream_start_inflating(&file)) &&
                                   read_voxels(&file, header->iname_offset, part, image));
}

// `path` is the user's, and `file` has the header.
static bool read_image(const char *path, stream *file, volume_part *part, volume *image) {
    parsed_header parsed;
    if (!read_header(file, &parsed, image))
        return false;
    const nifti_image *header = image->nifti_header;
    if (!describe_type(file->path, header->datatype, image) ||
        !describe_axes(file->path, header, image))
        return false;
    describe_rest(&parsed, image);
    if (header->nifti_type != NIFTI_FTYPE_NIFTI1_1 && header->nifti_type != NIFTI_FTYPE_NIFTI2_1)
        return read_paired_voxels(path, part, image);
    // Whatever the offset says, the voxels start after the bytes that announce extensions.
    char extender[EXTENDER_BYTES];
    if (!stream_read(file, extender, sizeof extender))
        return false;
    const int64_t gap = header->iname_offset - parsed.bytes - EXTENDER_BYTES;
    if (*extender && gap > 0)
        note_unread(image, "header extensions");
    return read_voxels(file, gap > 0 ? gap : 0, part, image);
}

bool nii_read(const char *path, volume_part *part, volume *image) {
    char partner[PATH_MAX];
    stream file;
    return (!names_voxels(path) || find_partner(path, ".hdr", ".hdr.gz", partner)) &&
           stream_open(names_voxels(path) ? partner : path, &file) &&
           stream_close(&file, read_image(path, &file, part, image));
}
