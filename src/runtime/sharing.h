// A device that shares memory with the host uses a host image where it lies, through a buffer over
// its pages. That takes an image with no gaps: a driver that copies after all would write them too.
#ifndef IMCL_RUNTIME_SHARING_H
#define IMCL_RUNTIME_SHARING_H

#include "runtime/image.h"

// The most that such a buffer adds to `bytes`, wherever they lie; or 0 if there can be none.
size_t imcl_sharing_slack(const imcl_context *context, size_t bytes);
// The bytes of such a buffer before the image's first, or 0 if the image cannot be shared.
size_t imcl_sharing_lead(const imcl_image *image);

// The buffer, or NULL if the image has to be copied.
cl_mem imcl_share(const imcl_image *image, imcl_access access);

// Waits until the host sees what kernels wrote to the buffer.
imcl_status imcl_sharing_publish(const imcl_image *image, cl_mem buffer);

#endif
