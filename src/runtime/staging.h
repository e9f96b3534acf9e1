#ifndef IMCL_RUNTIME_STAGING_H
#define IMCL_RUNTIME_STAGING_H

#include "runtime/image.h"

// Gives the buffer that stands for a wrapped host image until the outermost call, or the slab's,
// ends. Staging another image for the same launch may change the answer once.
imcl_status imcl_stage(const imcl_image *image, imcl_access access, cl_mem *buffer);
void imcl_staging_mark_written(const imcl_image *image);

// Waits until no kernel uses the host's own memory, which the caller may then change or free.
imcl_status imcl_staging_let_go(imcl_context *context);
// Writes the changed images back. All are read from the host again at their next use.
imcl_status imcl_staging_flush(imcl_context *context);
// Forgets the images, changed or not, that were staged for the call at `depth` or a deeper one.
void imcl_staging_drop(imcl_context *context, int depth);

#endif
