// Cuts a volume into fore- and background. A result has its source's order in memory.
#ifndef TOOLS_IO_MASKS_H
#define TOOLS_IO_MASKS_H

#include "io/volume.h"

// One byte for each pixel: whether its value is above `*threshold` or, with none, is not zero.
bool volume_to_mask(const volume *image, const double *threshold, volume *mask);
// The same in u64, where foreground pixels are equal only if their values are.
bool volume_to_classes(const volume *image, const double *threshold, volume *classes);

#endif
