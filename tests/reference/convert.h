// Pixel values as long doubles, which hold every type's on x86 and 64-bit Arm Linux.
#ifndef REFERENCE_CONVERT_H
#define REFERENCE_CONVERT_H

#include "imcl/layout.h"

// Stores `value` as pixel `index`, rounded and saturated, and returns what was stored.
long double reference_store(imcl_type type, void *pixels, size_t index, long double value);
long double reference_load(imcl_type type, const void *pixels, size_t index);

#endif
