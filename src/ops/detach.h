#ifndef IMCL_OPS_DETACH_H
#define IMCL_OPS_DETACH_H

#include "imcl/image.h"

// A packed image in scratch memory with the sizes and spacing of `model`. Release it in the call.
imcl_status imcl_borrow_like(const imcl_image *model, imcl_type type, int channels,
                             imcl_image **image);

// If writing a pixel of `output` could change another pixel of `*input`, this points `*input` and
// `*copy` at a copy in scratch memory. Release `*copy` before the open call ends.
imcl_status imcl_detach(imcl_image **input, const imcl_image *output, imcl_image **copy);

// Calls `write` for `output` or, if that `overlaps` what the job reads, for an image in scratch
// memory, which is then copied to it.
imcl_status imcl_write_apart(bool overlaps, imcl_image *output,
                             imcl_status (*write)(const void *job, imcl_image *output),
                             const void *job);

#endif
