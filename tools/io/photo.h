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
} photo;

bool photo_read(const char *path, photo *picture);

// A packed photo for a result like `model`, whose notes it takes over. It has the type that the
// format of `path` holds: f32 for an array, and 16 bits for a PNG that `is_deep`.
bool photo_create_for(const char *path, photo *model, bool is_deep, photo *picture);

// Its rows are packed.
bool photo_write(output *file, const photo *picture);

void photo_release(photo *picture);

#endif
