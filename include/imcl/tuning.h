// The block sizes that can be tuned for a device. `cl-bench --tune` does that through these calls.
// They change speed and scratch memory, and results only by float rounding.
#ifndef IMCL_TUNING_H
#define IMCL_TUNING_H

#include "imcl/context.h"

enum { IMCL_MAX_CHOICES = 5 };

typedef struct imcl_block_size {
    const char *name;
    const char *job; // that it matters most to, such as "distance"; or "" for all
    int value, built_in;
    // Rising, up to a 0. There are none if this kind of device has no use for the size.
    int choices[IMCL_MAX_CHOICES + 1];
} imcl_block_size;

// It is false past the last.
IMCL_API bool imcl_block_size_at(imcl_context *context, size_t index, imcl_block_size *size);

// `value` must be one of the choices, or the built-in one. It holds for this context alone.
IMCL_API imcl_status imcl_block_size_set(imcl_context *context, const char *name, int value);

// Stores the context's block sizes in IMCL_FOLDER_TUNING. Later contexts on that model of device
// start with them, unless their params choose `shapes`.
IMCL_API imcl_status imcl_block_sizes_save(imcl_context *context);

#endif
