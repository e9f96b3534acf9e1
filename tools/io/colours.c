#include "io/colours.h"

#include <string.h>

// Whether a channel has `value` everywhere or, without one, what the first channel has.
static bool channel_equals(const volume *image, int channel, const void *value) {
    const imcl_layout *layout = &image->layout;
    const size_t size = imcl_type_size(layout->type);
    for (int64_t row = 0; row < layout->size[1] * layout->size[2]; row++) {
        const char *pixel = (const char *)image->pixels +
                            row % layout->size[1] * layout->stride[1] +
                            row / layout->size[1] * layout->stride[2];
        for (int64_t x = 0; x < layout->size[0]; x++, pixel += layout->stride[0])
            if (memcmp(pixel + channel * layout->channel_stride, value ? value : pixel, size) != 0)
                return false;
    }
    return true;
}

bool volume_is_opaque(const volume *image) {
    const void *full = &(const int64_t){-1};
    const float f32_one = 1;
    const double f64_one = 1;
    if (imcl_type_is_float(image->layout.type))
        full = image->layout.type == IMCL_F32 ? (const void *)&f32_one : &f64_one;
    return image->layout.channels % 2 || channel_equals(image, image->layout.channels - 1, full);
}

bool volume_is_grey(const volume *image) {
    return (image->layout.channels < 3 ||
            (channel_equals(image, 1, NULL) && channel_equals(image, 2, NULL))) &&
           volume_is_opaque(image);
}

bool volume_fits_its_profile(const volume *image) {
    enum { SPACE_AT = 16, SPACE_BYTES = 4 };
    const blob profile = image->notes.profile;
    const bool is_rgb = image->channel_kind == CHANNELS_COLOUR && image->layout.channels >= 3;
    return profile.size < SPACE_AT + SPACE_BYTES ||
           !memcmp(profile.bytes + SPACE_AT, is_rgb ? "RGB " : "GRAY", SPACE_BYTES);
}
