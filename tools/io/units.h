// Units of length and of time, in their many spellings.
#ifndef TOOLS_IO_UNITS_H
#define TOOLS_IO_UNITS_H

#include "io/place.h"

// Takes any spelling of a unit, such as "micron" for "um".
void place_set_unit(place *own, const char *text);
// These give 0 for a unit that is not known.
double unit_in_metres(const char *text);
double unit_in_seconds(const char *text);
// The factor from one unit of length into another; 1 unless both are known.
double unit_ratio(const char *from, const char *to);

#endif
