// The readers and writers behind volume_read and output_write.
#ifndef TOOLS_IO_FORMATS_H
#define TOOLS_IO_FORMATS_H

#include "io/output.h"

typedef struct format {
    const char *ending;
    bool (*read)(const char *path, volume *image);
    bool (*write)(const volume *image, stream *file);
    bool is_compressed;
    output_kind serves; // 0 if it is only read
} format;

// NULL for an unknown ending.
const format *format_of(const char *path);

// Checks that the layout is not absurd, then allocates and reads its pixels.
bool read_pixels(stream *file, bool is_swapped, volume *image);

bool npy_read(const char *path, volume *image);
bool npy_write(const volume *image, stream *file);

bool nii_read(const char *path, volume *image);
bool nii_write(const volume *image, stream *file);
void *nii_copy_header(const void *header);
bool nii_headers_overlay(const void *first, const void *second);
void nii_release_header(void *header);

bool preview_write(const volume *image, stream *file);

#endif
