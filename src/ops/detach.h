#ifndef IMCL_OPS_DETACH_H
#define IMCL_OPS_DETACH_H

#include "imcl/image.h"

// If writing a pixel of `output` could change another pixel of `*input`, this points `*input` and
// `*copy` at a copy in scratch memory. Release `*copy` before the open call ends.
imcl_status imcl_detach(imcl_image **input, const imcl_image *output, imcl_image **copy);

// Calls `write` for `output` or, if that `overlaps` what the job reads, for an image in scratch
// memory, which is then copied to it.
imcl_status imcl_write_apart(bool overlaps, imcl_image *output,
                             imcl_status (*write)(const void *job, imcl_image *output),
                             const void *job);

#endif
