// A picture's EXIF, which is laid out as a small TIFF file.
#ifndef TOOLS_IO_EXIF_H
#define TOOLS_IO_EXIF_H

#include "io/photo.h"

enum { EXIF_HEADER_BYTES = 8, EXIF_ENTRY_BYTES = 12 };

// What comes before the EXIF in a JPEG.
static const unsigned char exif_mark[] = {'E', 'x', 'i', 'f', 0, 0};

// Gives the offset of its entries, and counts those that lie within the EXIF.
size_t exif_first_directory(blob exif, size_t *entries);

// Turns a photo upright, and its EXIF with it. Takes its dots per inch, if the file has no others.
bool exif_apply(photo *picture);

#endif
