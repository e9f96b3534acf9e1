// What the channels of a colour image hold, at one time point.
#ifndef TOOLS_IO_COLOURS_H
#define TOOLS_IO_COLOURS_H

#include "io/volume.h"

bool volume_is_opaque(const volume *image);
// And opaque.
bool volume_is_grey(const volume *image);

#endif
