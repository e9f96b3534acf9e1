// A volume's values, with its file's scaling applied: as floats, or cut into fore- and background.
#include "common/report.h"
#include "io/volume.h"

#include <float.h>
#include <math.h>
#include <string.h>

long double volume_stored_at(const volume *image, int64_t index) {
    const void *pixels = image->pixels;
    switch (image->layout.type) {
    case IMCL_U8:
        return ((const uint8_t *)pixels)[index];
    case IMCL_I8:
        return ((const int8_t *)pixels)[index];
    case IMCL_U16:
        return ((const uint16_t *)pixels)[index];
    case IMCL_I16:
        return ((const int16_t *)pixels)[index];
    case IMCL_U32:
        return ((const uint32_t *)pixels)[index];
    case IMCL_I32:
        return ((const int32_t *)pixels)[index];
    case IMCL_U64:
        return ((const uint64_t *)pixels)[index];
    case IMCL_I64:
        return ((const int64_t *)pixels)[index];
    case IMCL_F32:
        return ((const float *)pixels)[index];
    default:
        return ((const double *)pixels)[index];
    }
}

// The result keeps the image's order in memory, so that one index serves both.
static bool create_in_same_order(const volume *image, imcl_type type, volume *result) {
    if (!volume_create_like(image, type, image->layout.channels, result))
        return false;
    const int64_t from = (int64_t)imcl_type_size(image->layout.type),
                  to = (int64_t)imcl_type_size(type);
    for (int axis = 0; axis < 3; axis++)
        result->layout.stride[axis] = image->layout.stride[axis] / from * to;
    result->layout.channel_stride = image->layout.channel_stride / from * to;
    return true;
}

bool volume_to_floats(const char *path, const volume *image, volume *floats) {
    if (!create_in_same_order(image, IMCL_F32, floats))
        return false;
    float *restrict values = floats->pixels;
    const int64_t count = imcl_layout_pixels(&image->layout) * image->layout.channels;
    for (int64_t i = 0; i < count; i++) {
        const double value = (double)volume_stored_at(image, i) * image->slope + image->intercept;
        if (isfinite(value) && fabs(value) > FLT_MAX)
            return FAIL("%s: the value %g is too large for f32", path, value);
        values[i] = (float)value;
    }
    return true;
}

static inline bool is_foreground(const volume *image, const double *threshold, int64_t i) {
    long double value = volume_stored_at(image, i);
    if (volume_is_scaled(image))
        value = (double)value * image->slope + image->intercept;
    else if (threshold && image->layout.type == IMCL_F32)
        return value > (float)*threshold; // else a pixel of 0.1 would be above 0.1
    return threshold ? value > *threshold : value != 0;
}

bool volume_to_mask(const volume *image, const double *threshold, volume *mask) {
    if (!create_in_same_order(image, IMCL_U8, mask))
        return false;
    uint8_t *restrict flags = mask->pixels;
    const int64_t count = imcl_layout_pixels(&image->layout);
    for (int64_t i = 0; i < count; i++)
        flags[i] = is_foreground(image, threshold, i);
    return true;
}

bool volume_to_classes(const volume *image, const double *threshold, volume *classes) {
    if (!create_in_same_order(image, IMCL_U64, classes))
        return false;
    uint64_t *restrict bits = classes->pixels;
    const size_t size = imcl_type_size(image->layout.type);
    const int64_t count = imcl_layout_pixels(&image->layout);
    for (int64_t i = 0; i < count; i++) {
        if (!is_foreground(image, threshold, i))
            continue;
        memcpy(&bits[i], (const char *)image->pixels + (size_t)i * size, size);
        if (volume_stored_at(image, i) == 0)
            bits[i] = UINT64_C(1) << 63; // a stored zero can be foreground too
    }
    return true;
}
