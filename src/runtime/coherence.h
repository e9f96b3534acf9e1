#ifndef IMCL_RUNTIME_COHERENCE_H
#define IMCL_RUNTIME_COHERENCE_H

#include "runtime/image.h"

// Where a kernel finds an image.
typedef struct imcl_binding {
    cl_mem buffer;
    int64_t offset;
    imcl_layout layout;
} imcl_binding;

// Brings the image to the device for `access`. A call must be open.
imcl_status imcl_image_bind(imcl_image *image, imcl_access access, imcl_binding *binding);
// Records that an enqueued command writes the bound image.
void imcl_image_mark_written(imcl_image *image);

// Brings the image's host side up to date for `access`, and waits. Not for one that is mapped in
// place.
imcl_status imcl_image_bring_to_host(imcl_image *image, imcl_access access);

#endif
