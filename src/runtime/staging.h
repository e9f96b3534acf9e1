#ifndef IMCL_RUNTIME_STAGING_H
#define IMCL_RUNTIME_STAGING_H

#include "runtime/image.h"

// Gives the packed device copy of a wrapped host image, which lasts until the outermost call ends.
imcl_status imcl_stage(const imcl_image *image, imcl_access access, cl_mem *buffer);
void imcl_staging_mark_written(const imcl_image *image);

// Writes the changed copies back. All are read from the host again at their next use.
imcl_status imcl_staging_flush(imcl_context *context);
// Forgets all copies, changed or not.
void imcl_staging_clear(imcl_context *context);

#endif
