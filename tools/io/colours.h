// What the channels of a colour image hold, at one time point.
#ifndef TOOLS_IO_COLOURS_H
#define TOOLS_IO_COLOURS_H

#include "io/volume.h"

bool volume_is_opaque(const volume *image);
// And opaque.
bool volume_is_grey(const volume *image);
// False if its ICC profile is for other channels, as after one has been chosen.
bool volume_fits_its_profile(const volume *image);

#endif
