// Pictures whose channels are grey or RGB, with or without alpha, and what their files say of them.
#ifndef TOOLS_IO_PHOTO_H
#define TOOLS_IO_PHOTO_H

#include "io/output.h"

typedef struct photo {
    volume stored;      // owns the pixels, and the notes, which are true of the upright picture
    imcl_layout layout; // upright, in u8, u16 or f32
    void *origin;       // of pixel (0, 0)
    bool is_colour_list;
    bool keeps_indices; // a palette's, and the 0 and 1 of a single bit
} photo;

// With `is_colour_list` an array's last axis is colour, and it has 1 to 3 others.
bool photo_read(const char *path, volume_part part, bool is_colour_list, photo *picture);

// A packed photo for a result like `model`, whose notes it takes over. It has `type`, or the
// deepest that the format of `path` holds.
bool photo_create_for(const char *path, photo *model, imcl_type type, photo *picture);

// Whether that format is NumPy's.
bool photo_is_array(const char *path);

// Its rows are packed.
bool photo_write(output *file, const photo *picture);

void photo_release(photo *picture);

// For the formats' readers and writers.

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

#endif
