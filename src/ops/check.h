// The argument checks that operations share.
#ifndef IMCL_OPS_CHECK_H
#define IMCL_OPS_CHECK_H

#include "runtime/image.h"

// `output` can be written now, and has the context and sizes of `input`, and `channels` channels.
imcl_status imcl_check_output(const char *operation, const char *role, const imcl_image *output,
                              const imcl_image *input, int channels);

// The device can compute with the image's type.
imcl_status imcl_check_computable(const char *operation, const char *role, const imcl_image *image);

#endif
