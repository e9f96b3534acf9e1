// Pictures whose channels are grey or RGB, with or without alpha, and what their files say of them.
#ifndef TOOLS_IO_PHOTO_H
#define TOOLS_IO_PHOTO_H

#include "io/output.h"

enum { COLOUR_CHUNKS = 4 };

typedef struct photo_notes {
    blob exif;                         // from its TIFF header on
    blob profile;                      // ICC
    blob colour_chunks[COLOUR_CHUNKS]; // the other ways that a PNG has of naming its colours
} photo_notes;

typedef struct photo {
    volume stored;      // owns the pixels
    imcl_layout layout; // upright, in u8, u16 or f32
    void *origin;       // of pixel (0, 0)
    photo_notes notes;  // true of the upright picture
    bool is_colour_list;
} photo;

// With `is_colour_list` an array's last axis is colour, and it has 1 to 3 others.
bool photo_read(const char *path, bool is_colour_list, photo *picture);

// A packed photo for a result like `model`, whose notes it takes over. It has `type`, or the
// deepest that the format of `path` holds.
bool photo_create_for(const char *path, photo *model, imcl_type type, photo *picture);

// Whether that format holds floats.
bool photo_is_array(const char *path);

// Its rows are packed.
bool photo_write(output *file, const photo *picture);

void photo_release(photo *picture);

#endif
