// Cuts a volume into foreground and background, with its file's scaling applied.
#include "io/volume.h"

// A long double holds any 64-bit integer on most machines.
static long double value_at(const volume *image, int64_t i) {
    const void *pixels = image->pixels;
    switch (image->layout.type) {
    case IMCL_U8:
        return ((const uint8_t *)pixels)[i];
    case IMCL_I8:
        return ((const int8_t *)pixels)[i];
    case IMCL_U16:
        return ((const uint16_t *)pixels)[i];
    case IMCL_I16:
        return ((const int16_t *)pixels)[i];
    case IMCL_U32:
        return ((const uint32_t *)pixels)[i];
    case IMCL_I32:
        return ((const int32_t *)pixels)[i];
    case IMCL_U64:
        return ((const uint64_t *)pixels)[i];
    case IMCL_I64:
        return ((const int64_t *)pixels)[i];
    case IMCL_F32:
        return ((const float *)pixels)[i];
    default:
        return ((const double *)pixels)[i];
    }
}

bool volume_to_mask(const volume *image, const double *threshold, volume *mask) {
    if (!volume_create_like(image, IMCL_U8, 1, mask))
        return false;
    // The mask keeps the image's order in memory, so that one index serves both.
    for (int axis = 0; axis < 3; axis++)
        mask->layout.stride[axis] =
            image->layout.stride[axis] / (int64_t)imcl_type_size(image->layout.type);

    const bool is_scaled = image->slope != 1 || image->intercept != 0;
    double cut = threshold ? *threshold : 0;
    if (image->layout.type == IMCL_F32 && !is_scaled)
        cut = (float)cut; // else a pixel of 0.1 would be above 0.1
    uint8_t *is_foreground = mask->pixels;
    const int64_t count = imcl_layout_pixels(&image->layout);
    for (int64_t i = 0; i < count; i++) {
        long double value = value_at(image, i);
        if (is_scaled)
            value = (double)value * image->slope + image->intercept;
        is_foreground[i] = threshold ? value > cut : value != 0;
    }
    return true;
}
