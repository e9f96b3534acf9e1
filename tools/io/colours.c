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
    const float one = 1;
    const int64_t all_bits = -1;
    return image->layout.channels % 2 ||
           channel_equals(image, image->layout.channels - 1,
                          image->layout.type == IMCL_F32 ? (const void *)&one : &all_bits);
}

bool volume_is_grey(const volume *image) {
    return (image->layout.channels < 3 ||
            (channel_equals(image, 1, NULL) && channel_equals(image, 2, NULL))) &&
           volume_is_opaque(image);
}
