// Pixel types.
#ifndef IMCL_RUNTIME_TYPES_H
#define IMCL_RUNTIME_TYPES_H

#include "imcl/layout.h"

// The unsigned type of the same width.
imcl_type imcl_type_bits(imcl_type type);
// An integer type of under 32 bits becomes u32 or i32.
imcl_type imcl_type_widened(imcl_type type);
// Floats are signed too.
bool imcl_type_is_signed(imcl_type type);
// Of an integer type.
uint64_t imcl_type_max(imcl_type type);

#endif
