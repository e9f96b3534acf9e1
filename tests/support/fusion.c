#include "support/fusion.h"
#include "reference/convert.h"

#include <math.h>

imcl_layout picture_layout(imcl_type type, int64_t width, int64_t height, int channels) {
    const imcl_layout grid = imcl_layout_2d(type, width, height);
    return imcl_layout_like(&grid, type, channels);
}

static double scene_at(int64_t x, int64_t y, int channel, uint64_t *seed) {
    const double noise = (double)random_below(seed, 1000) / 5000;
    switch ((x / 9 + y / 7) % 5) {
    case 0:
        return 0.2 + 0.1 * channel;
    case 1:
        return 0.3 + noise;
    case 2:
        return (double)(x % 50 + y % 50) / 255;
    default:
        return 0.4 + 0.35 * sin(0.05 * (double)x + 0.08 * (double)y + channel) + noise / 4;
    }
}

static double alpha_at(int64_t x, int64_t y, int frame) {
    const int64_t patch = (x / 11 + y / 6 * 3 + frame) % 4;
    if (patch == 0 || (x / 5 % 7 == 3 && y / 4 % 5 == 1))
        return 0;
    return patch == 1 ? (double)(x % 11 + 1) / 12 : 1;
}

bracket make_bracket(const imcl_layout *layout, int count, const imcl_type *types, int type_count,
                     uint64_t seed) {
    bracket frames = {.count = count};
    const int channels = layout->channels;
    for (int k = 0; k < count; k++) {
        const imcl_type type = types[k % type_count];
        frames.layouts[k] = imcl_layout_like(layout, type, channels);
        frames.pixels[k] = zeroed(imcl_layout_bytes(&frames.layouts[k]), 1);
        const double gain = 0.3 + 2.5 * k / count;
        for (int64_t i = 0; i < imcl_layout_pixels(layout) * channels; i++) {
            const int64_t x = i / channels % layout->size[0], y = i / channels / layout->size[0];
            const int c = (int)(i % channels);
            const double value =
                c == channels - 1 && c % 2 ? alpha_at(x, y, k) : gain * scene_at(x, y, c, &seed);
            reference_store(type, frames.pixels[k], (size_t)i, white_of(type) * value);
        }
    }
    return frames;
}

void release_bracket(const bracket *frames) {
    for (int k = 0; k < frames->count; k++)
        free(frames->pixels[k]);
}

void upload_bracket(imcl_context *context, const bracket *frames, imcl_image **images) {
    for (int k = 0; k < frames->count; k++)
        images[k] = image_holding(context, &frames->layouts[k], frames->pixels[k]);
}

void release_images(imcl_image *const *images, int count) {
    for (int k = 0; k < count; k++)
        imcl_image_release(images[k]);
}

void *fused(imcl_context *context, const bracket *frames, imcl_type type,
            const imcl_fusion_params *params) {
    imcl_image *images[IMCL_MAX_FRAMES];
    const imcl_layout layout = imcl_layout_like(frames->layouts, type, frames->layouts->channels);
    const guarded output = make_guarded(context, &layout);
    upload_bracket(context, frames, images);
    assert_ok(imcl_fuse(images, frames->count, output.image, params));
    const size_t bytes = imcl_layout_bytes(&layout);
    void *result = memcpy(zeroed(bytes, 1), read_guarded(&output), bytes);
    release_guarded(&output);
    release_images(images, frames->count);
    return result;
}

void assert_is_fusion(const bracket *frames, const plane *own_weights,
                      const imcl_fusion_params *params, imcl_type type, const void *result) {
    const imcl_layout layout = imcl_layout_like(frames->layouts, type, frames->layouts->channels);
    plane wanted[4];
    reference_fuse(frames, own_weights, params, wanted);
    const double difference = difference_from(&layout, result, white_of(type), wanted);
    if (difference > FUSION_TOLERANCE)
        fail_msg("%d frames of %dx%d with %d channels, weighting %d: off by %g", frames->count,
                 (int)layout.size[0], (int)layout.size[1], layout.channels, params->weighting,
                 difference);
}

void check_fusion(imcl_context *context, const bracket *frames, imcl_type type,
                  const imcl_fusion_params *params) {
    void *result = fused(context, frames, type, params);
    assert_is_fusion(frames, NULL, params, type, result);
    free(result);
}
