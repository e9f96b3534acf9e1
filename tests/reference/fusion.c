#include "reference/fusion.h"

#include <math.h>
#include <stdlib.h>

// A frame in its own type's units, where sums of integers are exact. Without alpha, all count.
typedef struct frame {
    int colours;
    double white;
    plane channels[3], alpha;
} frame;

double white_of(imcl_type type) {
    if (type == IMCL_F32)
        return 1;
    return type == IMCL_U8 ? UINT8_MAX : UINT16_MAX;
}

static int64_t area(plane image) {
    return image.width * image.height;
}

static frame open_frame(const bracket *frames, int index) {
    const imcl_layout *layout = &frames->layouts[index];
    frame made = {.colours = layout->channels < 3 ? 1 : 3, .white = white_of(layout->type)};
    for (int c = 0; c < made.colours; c++)
        made.channels[c] = plane_of(layout, frames->pixels[index], c, 1);
    made.alpha = plane_of(layout, frames->pixels[index], layout->channels - 1, 1 / made.white);
    for (int64_t i = 0; i < area(made.alpha); i++)
        made.alpha.values[i] =
            layout->channels == made.colours ? 1 : fmin(fmax(made.alpha.values[i], 0), 1);
    return made;
}

static void close_frame(const frame *opened) {
    for (int c = 0; c < opened->colours; c++)
        free(opened->channels[c].values);
    free(opened->alpha.values);
}

static double contrast_at(const frame *source, int64_t x, int64_t y) {
    static const int steps[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    static const double thousandths[] = {299, 587, 114};
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        const int64_t near_x = x + steps[i][0], near_y = y + steps[i][1];
        for (int c = 0; c < source->colours && mirrored_at(source->alpha, near_x, near_y) > 0; c++)
            sum += (source->colours == 1 ? 1000 : thousandths[c]) *
                   (mirrored_at(source->channels[c], near_x, near_y) -
                    mirrored_at(source->channels[c], x, y));
    }
    return fabs(sum) / 1000 / source->white;
}

static double weight_at(const frame *source, const imcl_fusion_params *params, int64_t x,
                        int64_t y) {
    double sum = 0, squares = 0, exposedness = 1, brightest = -INFINITY;
    for (int c = 0; c < source->colours; c++)
        sum += mirrored_at(source->channels[c], x, y);
    for (int c = 0; c < source->colours; c++) {
        const double stored = mirrored_at(source->channels[c], x, y), v = stored / source->white;
        const double deviation = (stored - sum / 3) / source->white;
        squares += deviation * deviation;
        exposedness *= exp(-(v - 0.5) * (v - 0.5) / 0.08);
        brightest = fmax(brightest, v);
    }
    const bool is_grey = source->colours == 1;
    if (params->weighting == IMCL_WEIGHTING_LIVE)
        return 2.1213203 * (is_grey ? 1 : sqrt(squares / 3)) *
                   exp(-6.25 * (brightest - 0.5) * (brightest - 0.5)) +
               1e-6;
    return pow(contrast_at(source, x, y), params->contrast) *
               (is_grey ? 1 : pow(sqrt(squares), params->saturation)) *
               pow(exposedness, params->exposedness) +
           1e-12;
}

static void normalise(const plane *weights, int count) {
    for (int64_t i = 0; i < area(weights[0]); i++) {
        double total = 0;
        for (int k = 0; k < count; k++)
            total += weights[k].values[i];
        for (int k = 0; k < count && total > 0; k++)
            weights[k].values[i] /= total;
    }
}

static void weigh(const bracket *frames, const plane *own, const imcl_fusion_params *params,
                  plane *weights) {
    for (int k = 0; k < frames->count; k++) {
        const frame source = open_frame(frames, k);
        const plane map = weights[k] = make_plane(source.alpha.width, source.alpha.height);
#pragma omp parallel for if (area(map) > SHARED_PIXELS)
        for (int64_t i = 0; i < area(map); i++)
            if (source.alpha.values[i] > 0)
                map.values[i] = own ? own[k].values[i] + 1e-30
                                    : source.alpha.values[i] *
                                          weight_at(&source, params, i % map.width, i / map.width);
        close_frame(&source);
    }
    if (params->weighting == IMCL_WEIGHTING_MERTENS)
        normalise(weights, frames->count);
}

void reference_weights(const bracket *frames, const imcl_fusion_params *params, plane *weights) {
    weigh(frames, NULL, params, weights);
}

enum { MAX_LEVELS = 32 };

typedef struct fusion {
    int levels;
    plane weights[MAX_LEVELS][IMCL_MAX_FRAMES];
    plane bands[MAX_LEVELS][4]; // the last channel, at level 0, is the alpha
    plane plain_means[3];
} fusion;

// Each level is the mean of the pixels that count, and 0 where there is none.
static void make_gaussian(const frame *source, int channel, int levels, plane *pyramid) {
    plane alpha[MAX_LEVELS] = {source->alpha};
    pyramid[0] = make_plane(alpha->width, alpha->height);
    for (int64_t i = 0; i < area(*alpha); i++)
        if (alpha->values[i] > 0)
            pyramid->values[i] =
                alpha->values[i] * source->channels[channel].values[i] / source->white;
    for (int level = 1; level < levels; level++) {
        pyramid[level] = reference_reduce(pyramid[level - 1]);
        alpha[level] = reference_reduce(alpha[level - 1]);
    }
    for (int level = 0; level < levels; level++) {
        for (int64_t i = 0; i < area(alpha[level]); i++)
            pyramid[level].values[i] /= alpha[level].values[i] > 0 ? alpha[level].values[i] : 1;
        if (level > 0)
            free(alpha[level].values);
    }
}

static void add_frame(const fusion *all, const bracket *frames, int index) {
    const frame source = open_frame(frames, index);
    for (int c = 0; c < source.colours; c++) {
        plane pyramid[MAX_LEVELS];
        make_gaussian(&source, c, all->levels, pyramid);
        for (int level = 0; level < all->levels; level++) {
            if (level + 1 < all->levels)
                reference_expand(pyramid[level + 1], -1, pyramid[level]);
            for (int64_t i = 0; i < area(pyramid[level]); i++)
                all->bands[level][c].values[i] +=
                    all->weights[level][index].values[i] * pyramid[level].values[i];
            free(pyramid[level].values);
        }
        for (int64_t i = 0; i < area(source.alpha); i++)
            all->plain_means[c].values[i] +=
                source.channels[c].values[i] / source.white / frames->count;
    }
    double *largest = all->bands[0][source.colours].values;
    for (int64_t i = 0; i < area(source.alpha); i++)
        largest[i] = fmax(largest[i], source.alpha.values[i]);
    close_frame(&source);
}

static void prepare(fusion *all, int count, int colours) {
    for (int level = 0; level < all->levels; level++) {
        const plane *weights = all->weights[level];
        for (int k = 0; k < count && level + 1 < all->levels; k++)
            all->weights[level + 1][k] = reference_reduce(weights[k]);
        normalise(weights, count);
        for (int c = 0; c < colours + (level == 0); c++)
            all->bands[level][c] = make_plane(weights->width, weights->height);
    }
    for (int c = 0; c < colours; c++)
        all->plain_means[c] = make_plane(all->bands[0]->width, all->bands[0]->height);
}

static plane collapse(const fusion *all, int channel, plane alpha) {
    for (int level = all->levels - 1; level > 0; level--) {
        reference_expand(all->bands[level][channel], 1, all->bands[level - 1][channel]);
        free(all->bands[level][channel].values);
    }
    for (int64_t i = 0; i < area(alpha); i++)
        if (alpha.values[i] == 0)
            all->bands[0][channel].values[i] = all->plain_means[channel].values[i];
    free(all->plain_means[channel].values);
    return all->bands[0][channel];
}

void reference_fuse(const bracket *frames, const plane *own_weights,
                    const imcl_fusion_params *params, plane *channels) {
    const imcl_layout *layout = frames->layouts;
    const int colours = layout->channels < 3 ? 1 : 3;
    const double shorter = fmin((double)layout->size[0], (double)layout->size[1]);
    fusion all = {.levels = (int)fmin(floor(log2(shorter)) + 1, params->levels)};
    weigh(frames, own_weights, params, all.weights[0]);
    prepare(&all, frames->count, colours);
    for (int k = 0; k < frames->count; k++) {
        add_frame(&all, frames, k);
        for (int level = 0; level < all.levels; level++)
            free(all.weights[level][k].values);
    }
    for (int c = 0; c < colours; c++)
        channels[c] = collapse(&all, c, all.bands[0][colours]);
    if (layout->channels > colours)
        channels[colours] = all.bands[0][colours];
    else
        free(all.bands[0][colours].values);
}
