#include "case.h"
#include "reference/convert.h"
#include "reference/fusion.h"

#include <math.h>

enum { ALPHA = 3 };

static int channels_of(const bench_case *spec) {
    return has_word(spec, "grey") ? 1 : 3 + has_word(spec, "rgba");
}

// Slow waves of light and of hue, with a little grain.
static float radiance_at(const imcl_layout *grid, int64_t x, int64_t y, int channel) {
    const float u = (float)x / (float)grid->size[0], v = (float)y / (float)grid->size[1];
    const float light = 0.55F + 0.4F * sinf(7 * u + 2 * sinf(5 * v));
    const float hue = 0.75F + 0.25F * sinf(11 * v + 4 * u * u + 2.1F * (float)channel);
    return light * hue + 0.01F * random_at((y * grid->size[0] + x) * 3 + channel, 0);
}

// It has 256 steps in any type.
static void store(imcl_type type, void *pixels, int64_t index, float value) {
    const uint8_t step = (uint8_t)lrintf(UINT8_MAX * fminf(value, 1));
    if (type == IMCL_U8)
        ((uint8_t *)pixels)[index] = step;
    else
        reference_store(type, pixels, (size_t)index, step * white_of(type) / UINT8_MAX);
}

bool scene_make(const bench_case *spec, const imcl_layout *grid, int count, volume *frames) {
    const int channels = channels_of(spec);
    const imcl_type type = type_in(spec, IMCL_U8);
    const int64_t row = channels * grid->size[0], samples = row * grid->size[1];
    const volume model = {.layout = imcl_layout_3d(type, row, grid->size[1], count)};
    if (!volume_create_like(&model, type, 1, frames))
        return false;
#pragma omp parallel for
    for (int64_t i = 0; i < samples; i++) {
        const int64_t x = i % row / channels, y = i / row;
        const int channel = (int)(i % channels);
        const float radiance = radiance_at(grid, x, y, channel);
        for (int k = 0; k < count; k++) {
            float value = (float)(4 * k + 1) / (float)count * radiance;
            if (spec->picture == PICTURE_NOISE)
                value = random_at(k * samples + i, 1);
            if (channel == ALPHA)
                value = (float)((x / 11 + y / 7 + k) % 3) / 2;
            store(type, frames->pixels, k * samples + i, value);
        }
    }
    return true;
}

imcl_layout scene_frame(const workload *work) {
    const imcl_layout *frames = &work->picture.layout;
    const int channels = channels_of(work->spec);
    const imcl_layout grid = imcl_layout_2d(IMCL_U8, frames->size[0] / channels, frames->size[1]);
    return imcl_layout_like(&grid, frames->type, channels);
}
