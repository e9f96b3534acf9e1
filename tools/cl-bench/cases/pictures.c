#include "pictures.h"
#include "common/allocate.h"
#include "common/report.h"
#include "io/masks.h"
#include "reference/shapes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIGMA = 6, RADIUS = 4 * SIGMA, BLOCK = 1024, BOX = 45, RINGS_APART = 37 };

const char *picture_name(picture_kind kind) {
    static const char *const names[] = {"blobs", "noise",   "sparse", "ball", "classes", "spiral",
                                        "comb",  "checker", "dot",    "hole", "plane",   "rings",
                                        "full",  "empty",   "mri",    "scene"};
    return names[kind];
}

// SplitMix64's mixing of the index.
float random_at(int64_t index, unsigned seed) {
    uint64_t bits = ((uint64_t)index + ((uint64_t)(seed + 1) << 48)) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return (float)(bits >> 40) * 0x1p-24F;
}

static int64_t mirrored(int64_t index, int64_t length) {
    if (index >= 0 && index < length)
        return index;
    index = (index % (2 * length) + 2 * length) % (2 * length);
    return index < length ? index : 2 * length - 1 - index;
}

// Blurs the rows of a matrix along its columns, and writes the result transposed. The axes rotate,
// so after one call for each they are back in place.
static void blur_slowest_axis(const float *from, int64_t length, int64_t width, float *to) {
    float taps[2 * RADIUS + 1];
    for (int i = -RADIUS; i <= RADIUS; i++)
        taps[i + RADIUS] = expf(-0.5F * (float)(i * i) / (SIGMA * SIGMA));
#pragma omp parallel for collapse(2)
    for (int64_t first = 0; first < width; first += BLOCK) {
        for (int64_t row = 0; row < length; row++) {
            const int64_t count = width - first < BLOCK ? width - first : BLOCK;
            float sums[BLOCK];
            memset(sums, 0, (size_t)count * sizeof *sums);
            for (int tap = -RADIUS; tap <= RADIUS; tap++) {
                const float *source = from + mirrored(row + tap, length) * width + first;
                for (int64_t i = 0; i < count; i++)
                    sums[i] += taps[tap + RADIUS] * source[i];
            }
            for (int64_t i = 0; i < count; i++)
                to[(first + i) * length + row] = sums[i];
        }
    }
}

float *smooth_noise(const imcl_layout *grid) {
    const int64_t count = imcl_layout_pixels(grid);
    float *field = allocate((size_t)count * sizeof *field),
          *spare = field ? allocate((size_t)count * sizeof *spare) : NULL;
    if (!spare) {
        free(field);
        return NULL;
    }
#pragma omp parallel for
    for (int64_t i = 0; i < count; i++)
        field[i] = random_at(i, PICTURE_BLOBS) - 0.5F;
    for (int axis = grid->axes - 1; axis >= 0; axis--) {
        blur_slowest_axis(field, grid->size[axis], count / grid->size[axis], spare);
        float *blurred = spare;
        spare = field;
        field = blurred;
    }
    free(spare);
    return field;
}

static bool draw_blobs(const imcl_layout *grid, uint8_t *mask) {
    const int64_t count = imcl_layout_pixels(grid);
    float *field = smooth_noise(grid);
    if (!field)
        return false;
#pragma omp parallel for
    for (int64_t i = 0; i < count; i++)
        mask[i] = field[i] > 0;
    free(field);
    return true;
}

static bool is_in_ball(const imcl_layout *grid, const int64_t at[3]) {
    double square = 0;
    for (int axis = 0; axis < grid->axes; axis++) {
        const double share = (double)at[axis] / (double)grid->size[axis] - 0.5;
        square += share * share;
    }
    return square < 0.48 * 0.48;
}

static bool is_on_ring(const imcl_layout *grid, const int64_t at[3]) {
    double square = 0;
    for (int axis = 0; axis < grid->axes; axis++)
        square += pow((double)at[axis] - (double)grid->size[axis] / 2, 2);
    return (int64_t)sqrt(square) % RINGS_APART == RINGS_APART - 1;
}

static uint8_t voxel_of(picture_kind kind, const imcl_layout *grid, int64_t index,
                        uint8_t in_blob) {
    int64_t at[3];
    place_of_voxel(grid->size, index, at);
    switch (kind) {
    case PICTURE_NOISE:
        return random_at(index, kind) >= 0.5F;
    case PICTURE_SPARSE: // with one sure site, for a small grid
        return random_at(index, kind) >= 1e-5F && index != imcl_layout_pixels(grid) / 3;
    case PICTURE_BALL:
        return is_in_ball(grid, at);
    case PICTURE_CLASSES:
        return (uint8_t)(in_blob * (1 + (at[0] / BOX + at[1] / BOX * 2 + at[2] / BOX * 3) % 7));
    case PICTURE_SPIRAL:
        return is_on_spiral(grid->size, at);
    case PICTURE_COMB:
        return is_on_comb(grid->size, at);
    case PICTURE_CHECKER:
        return is_on_checker(at);
    case PICTURE_DOT:
        return index == imcl_layout_pixels(grid) / 3;
    case PICTURE_HOLE:
        return index != imcl_layout_pixels(grid) / 3;
    case PICTURE_PLANE:
        return at[0] + at[1] + at[2] != (grid->size[0] + grid->size[1] + grid->size[2]) / 2 - 1;
    case PICTURE_RINGS:
        return !is_on_ring(grid, at);
    default:
        return kind == PICTURE_FULL;
    }
}

static bool read_mri(const char *path, volume *mask) {
    volume scan;
    const volume_part one = {EVERY_INDEX, EVERY_INDEX, .channel_option = ""};
    const double zero = 0;
    const bool is_read = volume_read(path, one, &scan) && volume_to_mask(&scan, &zero, mask);
    volume_release(&scan);
    return is_read;
}

bool picture_make(picture_kind kind, const imcl_layout *grid, const char *mri_path, volume *mask) {
    if (kind == PICTURE_MRI)
        return read_mri(mri_path, mask);
    if (!volume_create_like(&(volume){.layout = *grid}, IMCL_U8, 1, mask))
        return false;
    uint8_t *pixels = mask->pixels;
    if ((kind == PICTURE_BLOBS || kind == PICTURE_CLASSES) && !draw_blobs(grid, pixels))
        return false;
    const int64_t count = kind == PICTURE_BLOBS ? 0 : imcl_layout_pixels(grid);
#pragma omp parallel for
    for (int64_t i = 0; i < count; i++)
        pixels[i] = voxel_of(kind, grid, i, pixels[i]);
    return true;
}
