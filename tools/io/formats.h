// The readers and writers behind volume_read, photo_read and the outputs.
#ifndef TOOLS_IO_FORMATS_H
#define TOOLS_IO_FORMATS_H

#include "io/photo.h"
#include "io/reading.h"

#include <limits.h>

#define VOLUME_ENDINGS ".nii, .nii.gz, .hdr, .nrrd, .nhdr, .tif, .png, .jpg or .npy"
#define PHOTO_ENDINGS ".tif, .png, .jpg or .npy"

typedef bool read_fn(const char *path, volume_part *part, volume *image);
// `data` is `file`, unless the format keeps its pixels in a file of their own.
typedef bool volume_write_fn(const volume *image, stream *file, stream *data);
typedef bool photo_read_fn(const char *path, volume_part *part, photo *picture);
typedef bool photo_write_fn(const photo *picture, stream *file);

typedef struct file_format {
    const char *name;
    read_fn *read;
    volume_write_fn *write;
    format_holds holds;
    photo_read_fn *read_photo;
    photo_write_fn *write_photo;
    imcl_type deepest;                            // of a photo
    bool (*decode)(stream *file, photo *picture); // for picture_read and picture_read_photo
} file_format;

typedef struct file_ending {
    const char *text;
    const file_format *format;
    output_kind serves; // 0 if it is only read
    bool is_gzipped;
    const char *data_ending; // of the file beside it that has the pixels
} file_ending;

// NULL if it is unknown.
const file_ending *ending_of(const char *path);
// The name with another ending in place of its own, in the same case.
bool path_beside(const char *path, const char *ending, char beside[PATH_MAX]);

// Fails if an output would replace it, or the part does not suit its format.
bool check_input(const char *path, const volume_part *part);

#define BLANK_VOLUME                                                                               \
    { .layout = imcl_layout_1d(IMCL_U8, 1), .times = 1, .slope = 1 }

// Makes a photo of its stored volume, which has been read.
bool photo_settle(const char *path, volume_part *part, photo *picture);
bool photo_check_size(const char *path, const imcl_layout *shape);
bool photo_allocate(const imcl_layout *shape, imcl_type type, int channels, photo *picture);
void photo_flip(photo *picture, int axis);
// Undoes an orientation of EXIF and TIFF, from 1 to 8.
void photo_turn(photo *picture, unsigned orientation);
// A view, which owns nothing.
volume photo_as_volume(const photo *picture);

static inline unsigned char *photo_row(const photo *picture, int64_t y) {
    return (unsigned char *)picture->origin + y * picture->layout.stride[1];
}

// What comes before the EXIF in a JPEG.
static const unsigned char exif_mark[] = {'E', 'x', 'i', 'f', 0, 0};
bool exif_turn_upright(photo *picture);

read_fn nii_read, npy_read, nrrd_read, tiff_read, picture_read;
volume_write_fn nii_write, npy_write, nrrd_write, tiff_write, ome_tiff_write, picture_write,
    preview_write;
photo_read_fn npy_read_photo, tiff_read_photo, picture_read_photo;
photo_write_fn npy_write_photo, tiff_write_photo, write_png, write_jpeg;

bool read_png(stream *file, photo *picture);
bool read_jpeg(stream *file, photo *picture);

enum { LOSSES_BYTES = 512 };
void list_losses(const volume *image, format_holds holds, char list[LOSSES_BYTES]);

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
