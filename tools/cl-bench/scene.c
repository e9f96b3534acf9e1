#include "pictures.h"

#include <math.h>

// Slow waves of light and of hue, with a little grain.
static float radiance_at(const imcl_layout *grid, int64_t x, int64_t y, int channel) {
    const float u = (float)x / (float)grid->size[0], v = (float)y / (float)grid->size[1];
    const float light = 0.55F + 0.4F * sinf(7 * u + 2 * sinf(5 * v));
    const float hue = 0.75F + 0.25F * sinf(11 * v + 4 * u * u + 2.1F * (float)channel);
    return light * hue + 0.01F * random_at((y * grid->size[0] + x) * 3 + channel, 0);
}

bool scene_make(const imcl_layout *grid, int count, volume *frames) {
    const volume model = {.layout =
                              imcl_layout_3d(IMCL_U8, 3 * grid->size[0], grid->size[1], count)};
    if (!volume_create_like(&model, IMCL_U8, 1, frames))
        return false;
    const int64_t samples = model.layout.stride[2], row = model.layout.stride[1];
    uint8_t *pixels = frames->pixels;
#pragma omp parallel for
    for (int64_t i = 0; i < samples; i++) {
        const float radiance = radiance_at(grid, i % row / 3, i / row, (int)(i % 3));
        for (int k = 0; k < count; k++) {
            const float gain = (float)(4 * k + 1) / (float)count;
            pixels[k * samples + i] = (uint8_t)lrintf(UINT8_MAX * fminf(gain * radiance, 1));
        }
    }
    return true;
}

imcl_layout scene_frame(const volume *frames) {
    const imcl_layout grid =
        imcl_layout_2d(IMCL_U8, frames->layout.size[0] / 3, frames->layout.size[1]);
    return imcl_layout_like(&grid, frames->layout.type, 3);
}
