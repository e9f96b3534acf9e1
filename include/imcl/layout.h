// Pixel types, and how an image's pixels lie in memory.
#ifndef IMCL_LAYOUT_H
#define IMCL_LAYOUT_H

#include "imcl/api.h"

typedef enum imcl_type {
    IMCL_U8,
    IMCL_I8,
    IMCL_U16,
    IMCL_I16,
    IMCL_U32,
    IMCL_I32,
    IMCL_U64,
    IMCL_I64,
    IMCL_F32,
    IMCL_F64,
} imcl_type;

// Channel c of pixel (x, y, z) lies x * stride[0] + y * stride[1] + z * stride[2] +
// c * channel_stride bytes from channel 0 of pixel (0, 0, 0). Strides may be negative and, for
// inputs, zero. On the device they are multiples of the type's size.
typedef struct imcl_layout {
    imcl_type type;
    int channels;
    int axes;        // 1 to 3; the sizes of the others are 1
    int64_t size[3]; // x, y, z; each at least 1
    int64_t stride[3];
    int64_t channel_stride;
    double spacing[3]; // positive; lengths and distances are in its units
} imcl_layout;

// Packed layouts with x fastest, one channel and spacing 1.
IMCL_API imcl_layout imcl_layout_1d(imcl_type type, int64_t width);
IMCL_API imcl_layout imcl_layout_2d(imcl_type type, int64_t width, int64_t height);
IMCL_API imcl_layout imcl_layout_3d(imcl_type type, int64_t width, int64_t height, int64_t depth);

// A packed layout with the sizes and spacing of `model`, and interleaved channels.
IMCL_API imcl_layout imcl_layout_like(const imcl_layout *model, imcl_type type, int channels);

IMCL_API int64_t imcl_layout_pixels(const imcl_layout *layout);
// The bytes that the pixels take when packed.
IMCL_API size_t imcl_layout_bytes(const imcl_layout *layout);

// For a value that is no imcl_type these give false, 0 and "invalid".
IMCL_API bool imcl_type_is_float(imcl_type type);
IMCL_API size_t imcl_type_size(imcl_type type);
IMCL_API const char *imcl_type_name(imcl_type type);    // "u8"
IMCL_API const char *imcl_type_cl_name(imcl_type type); // "uchar", for a kernel's defines

#endif
