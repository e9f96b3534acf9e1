// What the formats' readers share. A reader describes the whole image, calls check_part, and may
// then narrow it to the part. finish_reading leaves out what else is not wanted.
#ifndef TOOLS_IO_READING_H
#define TOOLS_IO_READING_H

#include "io/axes.h"

// Fails if the image is empty or absurd, or lacks the part.
bool check_part(const char *path, volume_part *part, const volume *image);

// Zeroed pages, which take no memory until the file proves to have the pixels.
bool allocate_pixels(const char *path, volume *image);

// For samples that lie one after another in `order`. It calls check_part.
bool read_pixels(stream *file, const char *order, bool is_swapped, volume_part *part,
                 volume *image);

// Gives the image one channel or time, if `axis` is c or t and one is wanted, and marks the part as
// EVERY_INDEX. It keeps the strides, and returns the offset of what is left.
int64_t narrow_to_part(volume *image, char axis, volume_part *part);

// Leaves only the part, after the reader has done.
bool finish_reading(const char *path, volume_part *part, volume *image);

// Takes letters such as "TZYX" for `count` axes, and gives them in lower case.
bool parse_axes(const char *path, const char *text, int count, char letters[VOLUME_AXES + 1]);

static inline bool is_little_endian(void) {
    const uint16_t one = 1;
    return *(const uint8_t *)&one;
}

#endif
