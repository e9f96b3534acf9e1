// NIfTI files. nifti_clib converts the headers. The bytes go through our own streams, since it
// turns NaN and infinity into zero as it reads, and does not report a failed write.
#include "common/report.h"
#include "io/formats.h"

#include <inttypes.h>
#include <limits.h>
#include <nifti2_io.h>
#include <strings.h>

enum { EXTENDER_BYTES = 4 };

static const int datatypes[] = {
    [IMCL_U8] = DT_UINT8,    [IMCL_I8] = DT_INT8,     [IMCL_U16] = DT_UINT16, [IMCL_I16] = DT_INT16,
    [IMCL_U32] = DT_UINT32,  [IMCL_I32] = DT_INT32,   [IMCL_U64] = DT_UINT64, [IMCL_I64] = DT_INT64,
    [IMCL_F32] = DT_FLOAT32, [IMCL_F64] = DT_FLOAT64,
};

typedef union stored_header {
    nifti_1_header first;
    nifti_2_header second;
} stored_header;

// The conversion prints some faults, and silently mends others, such as a negative size.
static bool convert(stored_header stored, int version, nifti_image **header, double spacing[3]) {
    stored_header native = stored;
    if ((size_t)stored.first.sizeof_hdr !=
        (version == 2 ? sizeof stored.second : sizeof stored.first))
        swap_nifti_header(&native, version);
    for (int axis = 0; axis < 3; axis++)
        spacing[axis] =
            fabs(version == 2 ? native.second.pixdim[axis + 1] : native.first.pixdim[axis + 1]);
    if (version == 2 && nifti_hdr2_looks_good(&native.second) && native.second.datatype > DT_BINARY)
        *header = nifti_convert_n2hdr2nim(stored.second, NULL);
    if (version == 1 && nifti_hdr1_looks_good(&native.first) && native.first.datatype > DT_BINARY &&
        native.first.vox_offset >= 0 && native.first.vox_offset < (float)INT_MAX)
        *header = nifti_convert_n1hdr2nim(stored.first, NULL);
    return *header && (*header)->dim[0] >= 1 && (*header)->iname_offset >= 0;
}

// Gives the header, the spacing as it is stored, and the bytes read.
static bool read_header(stream *file, nifti_image **header, double spacing[3], long *bytes) {
    stored_header stored = {0};
    nifti_set_debug_level(0);
    if (!stream_read(file, &stored, sizeof stored.first))
        return false;
    const int version = nifti_header_version((const char *)&stored, sizeof stored.first);
    if (version == 0)
        return FAIL("%s: the header has no NIfTI mark; if it is ANALYZE, whose scaling and "
                    "orientation are ambiguous, convert it first",
                    file->path);
    const size_t rest = version == 2 ? sizeof stored.second - sizeof stored.first : 0;
    *bytes = (long)(sizeof stored.first + rest);
    return stream_read(file, (char *)&stored + sizeof stored.first, rest) &&
           ((version > 0 && convert(stored, version, header, spacing)) ||
            FAIL("%s: this is not a NIfTI file, or its header is damaged", file->path));
}

static double step_along(const nifti_dmat44 *transform, int axis) {
    return hypot(hypot(transform->m[0][axis], transform->m[1][axis]), transform->m[2][axis]);
}

// Where the sform is the only transform, it and pixdim both claim to give the voxel size.
static void doubt_spacing(const nifti_image *header, const double stored[3], volume *image) {
    const nifti_dmat44 *sform = &header->sto_xyz;
    for (int axis = 0; axis < 3; axis++) {
        const double step = step_along(sform, axis);
        if (image->layout.size[axis] == 1)
            continue;
        if (!(stored[axis] > 0 && isfinite(stored[axis])))
            snprintf(image->spacing_doubt, sizeof image->spacing_doubt,
                     "the voxel size along %c is %g", "xyz"[axis], stored[axis]);
        else if (header->sform_code && !header->qform_code && fabs(step / stored[axis] - 1) > 0.01)
            snprintf(image->spacing_doubt, sizeof image->spacing_doubt,
                     "the voxel size along %c is %g in pixdim but %g in the sform", "xyz"[axis],
                     stored[axis], step);
    }
}

static bool describe(const char *path, const nifti_image *header, volume *image) {
    size_t type = 0;
    while (type < COUNT(datatypes) && datatypes[type] != header->datatype)
        type++;
    if (type == COUNT(datatypes))
        return FAIL("%s: voxels of type %s are not plain numbers", path,
                    nifti_datatype_string(header->datatype));
    for (int axis = 4; axis <= header->dim[0]; axis++)
        if (header->dim[axis] > 1)
            return FAIL("%s: the image has %" PRId64 " entries along axis %d; 1 to 3 axes are "
                        "possible, so extract one volume first",
                        path, header->dim[axis], axis);

    imcl_layout shape = imcl_layout_1d(IMCL_U8, 1);
    shape.axes = header->dim[0] < 3 ? (int)header->dim[0] : 3;
    for (int axis = 0; axis < shape.axes; axis++) {
        shape.size[axis] = header->dim[axis + 1];
        shape.spacing[axis] = fabs(header->pixdim[axis + 1]);
    }
    image->layout = imcl_layout_like(&shape, (imcl_type)type, 1);
    if (header->scl_slope != 0) {
        image->slope = header->scl_slope;
        image->intercept = header->scl_inter;
    }
    return true;
}

static bool read_voxels(stream *file, long gap, volume *image) {
    const nifti_image *header = image->nifti_header;
    return stream_skip(file, gap) &&
           read_pixels(file, header->byteorder != nifti_short_order(), image);
}

// The voxels of scan.hdr are in scan.img, and those of SCAN.HDR in SCAN.IMG.
static bool read_paired_voxels(const char *header_path, long offset, volume *image) {
    char path[PATH_MAX];
    const int stem = (int)(strrchr(header_path, '.') - header_path);
    if (strcasecmp(header_path + stem, ".hdr") != 0)
        return FAIL("%s: this is a header alone, whose name must end in .hdr", header_path);
    snprintf(path, sizeof path, "%.*s.%s", stem, header_path,
             header_path[stem + 1] == 'H' ? "IMG" : "img");
    stream file;
    return stream_open(path, &file) && stream_close(&file, read_voxels(&file, offset, image));
}

static bool read_image(stream *file, volume *image) {
    nifti_image *header = NULL;
    double spacing[3];
    long position = 0;
    const bool has_header = read_header(file, &header, spacing, &position);
    image->nifti_header = header;
    if (!has_header || !describe(file->path, header, image))
        return false;
    doubt_spacing(header, spacing, image);
    if (header->nifti_type != NIFTI_FTYPE_NIFTI1_1 && header->nifti_type != NIFTI_FTYPE_NIFTI2_1)
        return read_paired_voxels(file->path, header->iname_offset, image);
    // Whatever the offset says, the voxels start after the bytes that announce extensions.
    const long gap = header->iname_offset - position;
    return read_voxels(file, gap > EXTENDER_BYTES ? gap : EXTENDER_BYTES, image);
}

bool nii_read(const char *path, volume *image) {
    stream file;
    return stream_open(path, &file) && stream_close(&file, read_image(&file, image));
}

void *nii_copy_header(const void *header) {
    return nifti_copy_nim_info(header);
}

static double apart_at_corner(const nifti_dmat44 *a, const nifti_dmat44 *b, const int64_t dim[8],
                              int corner) {
    double square = 0;
    for (int row = 0; row < 3; row++) {
        double apart = a->m[row][3] - b->m[row][3];
        for (int axis = 0; axis < 3; axis++)
            if (corner >> axis & 1 && axis < dim[0])
                apart += (a->m[row][axis] - b->m[row][axis]) * (double)(dim[axis + 1] - 1);
        square += apart * apart;
    }
    return sqrt(square);
}

// NULL if the header does not say where the image lies.
static const nifti_dmat44 *transform_of(const nifti_image *header) {
    return header->sform_code ? &header->sto_xyz : header->qform_code ? &header->qto_xyz : NULL;
}

// Whether every voxel of one is nearer to its partner than half a step.
bool nii_headers_overlay(const void *first, const void *second) {
    const nifti_image *header = first;
    const nifti_dmat44 *a = transform_of(first), *b = transform_of(second);
    double step = INFINITY;
    for (int axis = 0; a && axis < 3; axis++)
        if (axis < header->dim[0] && header->dim[axis + 1] > 1)
            step = fmin(step, step_along(a, axis));
    for (int corner = 0; a && b && corner < 8; corner++)
        if (apart_at_corner(a, b, header->dim, corner) > step / 2)
            return false;
    return true;
}

static void regrid(nifti_dmat44 *transform, const double steps[3], const double first[3]) {
    for (int row = 0; row < 3; row++) {
        for (int axis = 0; axis < 3; axis++) {
            transform->m[row][3] += transform->m[row][axis] * first[axis];
            transform->m[row][axis] *= steps[axis];
        }
    }
}

void nii_regrid_header(void *header, const double spacing[3], const double steps[3],
                       const double first[3]) {
    nifti_image *own = header;
    regrid(&own->sto_xyz, steps, first);
    regrid(&own->qto_xyz, steps, first);
    own->qoffset_x = own->qto_xyz.m[0][3];
    own->qoffset_y = own->qto_xyz.m[1][3];
    own->qoffset_z = own->qto_xyz.m[2][3];
    // pixdim is part of a qform. Without one, it may have been wrong, and need only agree now.
    for (int axis = 0; axis < 3; axis++) {
        const double step = own->sform_code ? step_along(&own->sto_xyz, axis) : 0;
        if (own->qform_code)
            own->pixdim[axis + 1] *= steps[axis];
        else
            own->pixdim[axis + 1] = step > 0 ? step : spacing[axis];
    }
    // These tell when each of the old slices was taken.
    own->slice_code = 0;
    own->slice_start = own->slice_end = 0;
}

void nii_release_header(void *header) {
    nifti_image_free(header);
}

static void set_place(nifti_image *header, const volume *image) {
    for (int axis = 0; axis < 3; axis++)
        header->pixdim[axis + 1] = image->layout.spacing[axis];
    header->qoffset_x = image->origin[0];
    header->qoffset_y = image->origin[1];
    header->qoffset_z = image->origin[2];
    header->qform_code = NIFTI_XFORM_SCANNER_ANAT;
    header->qfac = 1;
}

// Keeps where the image lies, and drops what described the old values.
static void set_contents(nifti_image *header, const volume *image) {
    const imcl_layout *layout = &image->layout;
    for (int axis = 1; axis <= 7; axis++)
        header->dim[axis] = axis <= 3 ? layout->size[axis - 1] : axis == 5 ? layout->channels : 1;
    header->dim[0] = 7; // for the update to take every size
    nifti_update_dims_from_array(header);
    header->ndim = header->dim[0] = image->is_vector ? 5 : layout->axes;
    header->datatype = datatypes[layout->type];
    nifti_datatype_sizes(header->datatype, &header->nbyper, &header->swapsize);
    header->scl_slope = image->slope;
    header->scl_inter = image->intercept;
    header->cal_min = header->cal_max = 0;
    header->intent_code = image->is_vector ? NIFTI_INTENT_VECTOR : NIFTI_INTENT_NONE;
    header->intent_p1 = header->intent_p2 = header->intent_p3 = 0;
    header->intent_name[0] = header->descrip[0] = header->aux_file[0] = '\0';
}

static bool write_header(nifti_image *header, stream *file) {
    stored_header stored;
    const char no_extensions[EXTENDER_BYTES] = {0};
    const bool is_large =
        header->nx > INT16_MAX || header->ny > INT16_MAX || header->nz > INT16_MAX;
    const size_t bytes = is_large ? sizeof stored.second : sizeof stored.first;
    header->nifti_type = is_large ? NIFTI_FTYPE_NIFTI2_1 : NIFTI_FTYPE_NIFTI1_1;
    header->iname_offset = (int64_t)(bytes + sizeof no_extensions);
    if (is_large ? nifti_convert_nim2n2hdr(header, &stored.second)
                 : nifti_convert_nim2n1hdr(header, &stored.first))
        return FAIL("%s: the image does not fit a NIfTI header", file->path);
    if (is_large)
        memcpy(stored.second.magic, "n+2\0\r\n\032\n", sizeof stored.second.magic);
    return stream_write(file, &stored, bytes) &&
           stream_write(file, no_extensions, sizeof no_extensions);
}

bool nii_write(const volume *image, stream *file) {
    nifti_image *header =
        image->nifti_header ? nifti_copy_nim_info(image->nifti_header) : nifti_simple_init_nim();
    if (!header)
        return FAIL("out of memory");
    if (!image->nifti_header)
        set_place(header, image);
    set_contents(header, image);
    const bool is_written = write_header(header, file) &&
                            stream_write(file, image->pixels, imcl_layout_bytes(&image->layout));
    nifti_image_free(header);
    return is_written;
}
