#include "common/report.h"
#include "io/formats.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MAX_PIXELS 0x1p35

const format *format_of(const char *path) {
    static const format formats[] = {
        {".nii", nii_read, nii_write, .serves = OUTPUT_VOLUME},
        {".nii.gz", nii_read, nii_write, true, .serves = OUTPUT_VOLUME},
        {".hdr", .read = nii_read},
        {".npy", npy_read, npy_write, .serves = OUTPUT_VOLUME | OUTPUT_PHOTO, npy_read_photo,
         npy_write_photo, IMCL_F32},
        {".png", NULL, preview_write, .serves = OUTPUT_PICTURE | OUTPUT_PHOTO, read_png, write_png,
         IMCL_U16},
        {".jpg", .serves = OUTPUT_PHOTO, read_jpeg, write_jpeg, IMCL_U8},
        {".jpeg", .serves = OUTPUT_PHOTO, read_jpeg, write_jpeg, IMCL_U8},
        {".csv", .serves = OUTPUT_TABLE},
    };
    const size_t length = strlen(path);
    for (size_t i = 0; i < COUNT(formats); i++) {
        const size_t ending = strlen(formats[i].ending);
        if (length >= ending && !strcasecmp(path + length - ending, formats[i].ending))
            return &formats[i];
    }
    return NULL;
}

bool volume_read(const char *path, volume *image) {
    *image = (volume){.slope = 1};
    const format *found = format_of(path);
    if (!found || !found->read)
        return FAIL("%s: an input's name must end in .nii, .nii.gz, .hdr or .npy", path);
    if (found->read(path, image))
        return true;
    volume_release(image);
    return false;
}

static void swap_bytes(unsigned char *bytes, size_t total, size_t size) {
    for (unsigned char *value = bytes; value < bytes + total; value += size) {
        for (size_t low = 0, high = size - 1; low < high; low++, high--) {
            const unsigned char kept = value[low];
            value[low] = value[high];
            value[high] = kept;
        }
    }
}

bool read_pixels(stream *file, bool is_swapped, volume *image) {
    const int64_t *size = image->layout.size;
    const double pixels = (double)size[0] * (double)size[1] * (double)size[2];
    if (size[0] < 1 || size[1] < 1 || size[2] < 1)
        return FAIL("%s: the image is empty", file->path);
    if (pixels > MAX_PIXELS)
        return FAIL("%s: the header claims %.3g voxels; the limit is 2^35", file->path, pixels);
    const size_t bytes = imcl_layout_bytes(&image->layout);
    image->pixels = malloc(bytes);
    if (!image->pixels)
        return FAIL("%s: out of memory: the header claims %zu bytes", file->path, bytes);
    if (!stream_read(file, image->pixels, bytes) || !stream_check_end(file))
        return false;
    if (is_swapped)
        swap_bytes(image->pixels, bytes, imcl_type_size(image->layout.type));
    return true;
}

bool volume_create_like(const volume *model, imcl_type type, int channels, volume *image) {
    *image = (volume){.layout = imcl_layout_like(&model->layout, type, 1), .slope = 1};
    image->layout.channel_stride = (int64_t)imcl_layout_bytes(&image->layout);
    image->layout.channels = channels;
    if (model->nifti_header && !(image->nifti_header = nii_copy_header(model->nifti_header)))
        return FAIL("out of memory");
    image->pixels = allocate(imcl_layout_bytes(&image->layout));
    return image->pixels != NULL;
}

bool volume_create_on_grid(const volume *model, const imcl_layout *grid, const double offset[3],
                           imcl_type type, volume *image) {
    if (!volume_create_like(&(volume){.layout = *grid, .nifti_header = model->nifti_header}, type,
                            1, image))
        return false;
    double steps[3], first[3];
    for (int axis = 0; axis < 3; axis++) {
        steps[axis] = grid->spacing[axis] / model->layout.spacing[axis];
        first[axis] = offset[axis] / model->layout.spacing[axis];
        image->origin[axis] = model->origin[axis] + offset[axis];
    }
    if (image->nifti_header)
        nii_regrid_header(image->nifti_header, grid->spacing, steps, first);
    return true;
}

bool volumes_overlay(const char *first_path, const volume *first, const char *second_path,
                     const volume *second) {
    const int64_t *a = first->layout.size, *b = second->layout.size;
    if (memcmp(a, b, sizeof first->layout.size) != 0)
        return FAIL("%s is %" PRId64 "x%" PRId64 "x%" PRId64 ", but %s is %" PRId64 "x%" PRId64
                    "x%" PRId64,
                    first_path, a[0], a[1], a[2], second_path, b[0], b[1], b[2]);
    return !first->nifti_header || !second->nifti_header ||
           nii_headers_overlay(first->nifti_header, second->nifti_header) ||
           FAIL("%s and %s lie differently in space; resample one onto the other", first_path,
                second_path);
}

void volume_release(volume *image) {
    free(image->pixels);
    nii_release_header(image->nifti_header);
    *image = (volume){0};
}
