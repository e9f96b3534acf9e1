#include "reference/convert.h"
#include "reference/fusion.h"

#include <math.h>
#include <stdlib.h>

plane make_plane(int64_t width, int64_t height) {
    const plane made = {width, height, calloc((size_t)(width * height), sizeof(double))};
    if (!made.values)
        abort();
    return made;
}

plane plane_of(const imcl_layout *layout, const void *pixels, int channel, double scale) {
    const plane made = make_plane(layout->size[0], layout->size[1]);
#pragma omp parallel for if (made.width * made.height > SHARED_PIXELS)
    for (int64_t i = 0; i < made.width * made.height; i++)
        made.values[i] = scale * (double)reference_load(layout->type, pixels,
                                                        (size_t)(i * layout->channels + channel));
    return made;
}

static int64_t reflect(int64_t place, int64_t length) {
    while (length > 1 && (place < 0 || place >= length))
        place = place < 0 ? -place : 2 * (length - 1) - place;
    return length > 1 ? place : 0;
}

double mirrored_at(plane image, int64_t x, int64_t y) {
    return image.values[reflect(y, image.height) * image.width + reflect(x, image.width)];
}

static const double taps[] = {1, 4, 6, 4, 1};

plane reference_reduce(plane fine) {
    const plane coarse = make_plane((fine.width + 1) / 2, (fine.height + 1) / 2);
#pragma omp parallel for if (fine.width * fine.height > SHARED_PIXELS)
    for (int64_t y = 0; y < coarse.height; y++)
        for (int64_t x = 0; x < coarse.width; x++)
            for (int i = 0; i < 25; i++)
                coarse.values[y * coarse.width + x] +=
                    taps[i / 5] * taps[i % 5] / 256 *
                    mirrored_at(fine, 2 * x + i % 5 - 2, 2 * y + i / 5 - 2);
    return coarse;
}

static int64_t expand_source(int64_t index, int64_t length) {
    index = llabs(index);
    return index < length ? index : length - 1;
}

// The same taps, over an image with zeros between its samples.
void reference_expand(plane coarse, double sign, plane fine) {
#pragma omp parallel for if (fine.width * fine.height > SHARED_PIXELS)
    for (int64_t y = 0; y < fine.height; y++)
        for (int64_t x = 0; x < fine.width; x++)
            for (int64_t j = y % 2; j < 5; j += 2)
                for (int64_t i = x % 2; i < 5; i += 2)
                    fine.values[y * fine.width + x] +=
                        sign * taps[j] * taps[i] / 64 *
                        coarse.values[expand_source((y + j - 2) / 2, coarse.height) * coarse.width +
                                      expand_source((x + i - 2) / 2, coarse.width)];
}

static double sample_difference(imcl_type type, double got, double wanted) {
    if (type == IMCL_F32)
        return isnan(got - wanted) ? INFINITY : fabs(got - wanted);
    const double least = type == IMCL_I16 ? INT16_MIN : 0;
    const double most = type == IMCL_I16 ? INT16_MAX : white_of(type);
    return fmax(fabs(got - fmin(fmax(wanted, least), most)) - 0.5, 0);
}

double difference_from(const imcl_layout *layout, const void *pixels, double white,
                       plane *channels) {
    double largest = 0;
    for (int c = 0; c < layout->channels; c++) {
        const plane got = plane_of(layout, pixels, c, 1);
        for (int64_t i = 0; i < got.width * got.height; i++)
            largest = fmax(largest, sample_difference(layout->type, got.values[i],
                                                      white * channels[c].values[i]));
        free(got.values);
        free(channels[c].values);
    }
    return largest / white;
}
