// Launching a kernel that turns each sample of one image into that of another: see
// cl/common/walk.cl.
#ifndef IMCL_OPS_WALK_H
#define IMCL_OPS_WALK_H

#include "imcl/kernel.h"
#include "ops/defines.h"

typedef struct imcl_walker {
    const char *source, *name;
    imcl_defines defines; // OUTPUT, and the kernel's own
    imcl_arg extra;       // its last argument, of bytes, if it has one
} imcl_walker;

// The images have the same sizes and channels, and do not overlap.
imcl_status imcl_walk(imcl_image *input, imcl_image *output, imcl_walker walker);

#endif
