// The argument checks that operations share.
#ifndef IMCL_OPS_CHECK_H
#define IMCL_OPS_CHECK_H

#include "runtime/call.h"
#include "runtime/image.h"

// `input` can be read now, and has one channel.
imcl_status imcl_check_input(const char *operation, const char *role, const imcl_image *input);

// `image` can be used now for `access`, and has the context and sizes of `input`.
imcl_status imcl_check_beside(const char *operation, const char *role, const imcl_image *image,
                              const imcl_image *input, imcl_access access);

imcl_status imcl_check_channels(const char *operation, const char *role, const imcl_image *image,
                                int channels);

// `output` can be written now, and has the context and sizes of `input`, and `channels` channels.
imcl_status imcl_check_output(const char *operation, const char *role, const imcl_image *output,
                              const imcl_image *input, int channels);

// The device can compute with the image's type.
imcl_status imcl_check_computable(const char *operation, const char *role, const imcl_image *image);

// The image is u8, u16 or f32.
imcl_status imcl_check_has_white(const char *operation, const char *role, const imcl_image *image);

imcl_status imcl_check_integer(const char *operation, const char *role, const imcl_image *image);

// The input's type has up to 32 bits.
imcl_status imcl_check_narrow(const char *operation, const imcl_image *input);

// The image is one 2D slice.
imcl_status imcl_check_slice(const char *operation, const imcl_image *input);

// Along how many axes a voxel and its neighbour may differ, for a connectivity of imcl_label.
imcl_status imcl_find_reach(const char *operation, const imcl_layout *grid, int connectivity,
                            int *reach);

// The type of `labels` can number so many.
imcl_status imcl_check_count(const char *operation, uint64_t count, const imcl_image *labels);

#endif
