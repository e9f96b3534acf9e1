// The readers and writers behind volume_read, photo_read and the outputs.
#ifndef TOOLS_IO_FORMATS_H
#define TOOLS_IO_FORMATS_H

#include "io/photo.h"

#define PHOTO_ENDINGS ".png, .jpg, .jpeg or .npy"

typedef struct format {
    const char *ending;
    bool (*read)(const char *path, volume *image);
    bool (*write)(const volume *image, stream *file);
    bool is_compressed;
    output_kind serves; // 0 if it is only read
    bool (*read_photo)(stream *file, photo *picture);
    bool (*write_photo)(const photo *picture, stream *file);
    imcl_type deepest; // of a photo
} format;

// NULL for an unknown ending.
const format *format_of(const char *path);

// Checks that the layout is not absurd, then allocates and reads its pixels.
bool read_pixels(stream *file, bool is_swapped, volume *image);

static inline bool is_little_endian(void) {
    const uint16_t one = 1;
    return *(const uint8_t *)&one;
}

bool blob_copy(const void *bytes, size_t size, blob *copy);
bool photo_check_size(const char *path, const imcl_layout *shape);
bool photo_allocate(const imcl_layout *shape, imcl_type type, int channels, photo *picture);
void photo_flip(photo *picture, int axis);

static inline unsigned char *photo_row(const photo *picture, int64_t y) {
    return (unsigned char *)picture->origin + y * picture->layout.stride[1];
}

// What comes before the EXIF in a JPEG.
static const unsigned char exif_mark[] = {'E', 'x', 'i', 'f', 0, 0};
bool exif_turn_upright(photo *picture);

bool read_png(stream *file, photo *picture);
bool write_png(const photo *picture, stream *file);
bool read_jpeg(stream *file, photo *picture);
bool write_jpeg(const photo *picture, stream *file);

bool npy_read_photo(stream *file, photo *picture);
bool npy_write_photo(const photo *picture, stream *file);
bool npy_read(const char *path, volume *image);
bool npy_write(const volume *image, stream *file);

bool nii_read(const char *path, volume *image);
bool nii_write(const volume *image, stream *file);
void *nii_copy_header(const void *header);
bool nii_headers_overlay(const void *first, const void *second);
// The new grid's steps and first voxel are in the old one's indices.
void nii_regrid_header(void *header, const double spacing[3], const double steps[3],
                       const double first[3]);
void nii_release_header(void *header);

bool preview_write(const volume *image, stream *file);

#endif
