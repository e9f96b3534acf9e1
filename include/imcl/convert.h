// Copying between images, with a change of pixel type.
#ifndef IMCL_CONVERT_H
#define IMCL_CONVERT_H

#include "imcl/image.h"

// Copies `input` to `output`, which has the same sizes and channels and may overlap it.
// Values round to the nearest, ties to even, and saturate at the ends of the output type's range.
// NaN becomes 0 in an integer type; NaN and the infinities stay what they are in a float type.
// Converting to or from f64 needs a device with fp64.
IMCL_API imcl_status imcl_convert(imcl_image *input, imcl_image *output);

#endif
