// A PNG of a volume's middle slice. Values are scaled to the slice's largest magnitude: positive
// ones run from black through red to white, and negative ones through blue. Labels each get a
// colour.
#include "common/report.h"
#include "io/formats.h"
#include "io/values.h"

#include <math.h>
#include <png.h>

static float value_at(const volume *image, size_t index) {
    return (float)volume_stored_at(image, (int64_t)index);
}

static float largest_magnitude(const volume *image, size_t first, size_t count) {
    float largest = 0;
    for (size_t i = first; i < first + count; i++)
        if (isfinite(value_at(image, i)))
            largest = fmaxf(largest, fabsf(value_at(image, i)));
    return largest > 0 ? largest : 1;
}

static void paint(float share, png_byte rgb[3]) {
    // The root lifts the small values, which are most of a picture.
    const float level = 3 * sqrtf(fabsf(share));
    for (int i = 0; i < 3; i++)
        rgb[share < 0 ? 2 - i : i] = (png_byte)lrintf(255 * fminf(fmaxf(level - (float)i, 0), 1));
}

// Hues a golden angle apart keep neighbouring numbers distinct.
static void paint_label(uint32_t label, png_byte rgb[3]) {
    const double hue = fmod(label * 0.6180339887498949, 1);
    for (int i = 0; label && i < 3; i++)
        rgb[i] = (png_byte)lrint((label % 2 ? 150 : 180) + 75 * cos(2 * M_PI * (hue - i / 3.0)));
}

static void paint_slice(const volume *image, size_t first, size_t count, png_byte *rgb) {
    const float largest = largest_magnitude(image, first, count);
    for (size_t i = 0; i < count; i++) {
        if (image->has_labels)
            paint_label(
                (uint32_t)fmodl(fabsl(volume_stored_at(image, (int64_t)(first + i))), 0x1p32L),
                rgb + 3 * i);
        else
            paint(value_at(image, first + i) / largest, rgb + 3 * i);
    }
}

bool preview_write(const volume *image, stream *file, stream *data) {
    (void)data;
    const int64_t *size = image->layout.size;
    const size_t count = (size_t)(size[0] * size[1]);
    if (size[0] > PNG_USER_WIDTH_MAX || size[1] > PNG_USER_HEIGHT_MAX || count > 1 << 30)
        return FAIL("%s: a preview holds at most 2^30 pixels, and a million a side", file->path);
    const imcl_layout shape = imcl_layout_2d(IMCL_U8, size[0], size[1]);
    photo slice = {0};
    if (!photo_allocate(&shape, IMCL_U8, 3, &slice))
        return false;
    paint_slice(image, (size_t)(size[2] / 2) * count, count, slice.origin);
    // A NIfTI's y runs upwards, and other files' rows downwards.
    if (image->place.has_y_up)
        photo_flip(&slice, 1);
    const bool is_written = write_png(&slice, file);
    photo_release(&slice);
    return is_written;
}
