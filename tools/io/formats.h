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
    bool is_lossy;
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

read_fn nii_read, npy_read, nrrd_read, tiff_read, picture_read;
volume_write_fn nii_write, npy_write, nrrd_write, tiff_write, ome_tiff_write, picture_write,
    preview_write;
photo_read_fn npy_read_photo, tiff_read_photo, picture_read_photo;
photo_write_fn npy_write_photo, tiff_write_photo, write_png, write_jpeg;

bool read_png(stream *file, photo *picture);
bool read_jpeg(stream *file, photo *picture);

#endif
