#include "io/masks.h"
#include "io/reading.h"
#include "io/values.h"

#include <string.h>

static inline bool is_foreground(const volume *image, const double *threshold, int64_t i) {
    const long double value = volume_value_at(image, i);
    if (threshold && volume_value_type(image) == IMCL_F32)
        return (float)value > (float)*threshold; // else a pixel of 0.1 would be above 0.1
    return threshold ? value > *threshold : value != 0;
}

// Of 8 or 16 bits, each possible value is judged once.
static void cut_by_table(const volume *image, const double *threshold, uint8_t *restrict flags) {
    uint8_t table[1 << 16];
    const bool is_wide = imcl_type_size(image->layout.type) == 2;
    volume one = *image;
    for (int i = 0; i < (is_wide ? 1 << 16 : 1 << 8); i++) {
        uint16_t bits[sizeof(double)] = {(uint16_t)i};
        one.pixels = (char *)bits + (!is_wide && !is_little_endian());
        table[i] = is_foreground(&one, threshold, 0);
    }
    const int64_t count = volume_samples(image);
    const void *pixels = image->pixels;
#pragma omp parallel for
    for (int64_t i = 0; i < count; i++)
        flags[i] = table[is_wide ? ((const uint16_t *)pixels)[i] : ((const uint8_t *)pixels)[i]];
}

bool volume_to_mask(const volume *image, const double *threshold, volume *mask) {
    if (!volume_create_in_same_order(image, IMCL_U8, mask))
        return false;
    uint8_t *restrict flags = mask->pixels;
    if (imcl_type_size(image->layout.type) <= 2) {
        cut_by_table(image, threshold, flags);
        return true;
    }
    const int64_t count = volume_samples(image);
#pragma omp parallel for
    for (int64_t i = 0; i < count; i++)
        flags[i] = is_foreground(image, threshold, i);
    return true;
}

bool volume_to_classes(const volume *image, const double *threshold, volume *classes) {
    if (!volume_create_in_same_order(image, IMCL_U64, classes))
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
