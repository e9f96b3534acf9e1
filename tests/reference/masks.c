#include "reference/masks.h"
#include "reference/distance.h"
#include "reference/label.h"
#include "reference/shapes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// To the nearest voxel that is set, or is not. The caller frees them.
static double *squares_to(const imcl_layout *grid, const uint8_t *mask, bool is_set) {
    const imcl_distance_params params = {sizeof params, .invert = is_set, .squared = true};
    double *squares = malloc((size_t)imcl_layout_pixels(grid) * sizeof *squares);
    if (squares && reference_distance_by_lines(grid, mask, &params, squares))
        return squares;
    free(squares);
    return NULL;
}

static bool is_within(double square, double radius) {
    return isfinite(square) && sqrt(square) <= radius * (1 + 1e-6);
}

bool reference_morphology(const imcl_layout *grid, const uint8_t *mask,
                          const imcl_morphology_params *params, uint8_t *result) {
    for (const char *step = (const char *[]){"d", "e", "ed", "de"}[params->kind]; *step;
         step++, mask = result) {
        double *squares = squares_to(grid, mask, *step == 'd');
        if (!squares)
            return false;
        for (int64_t i = 0; i < imcl_layout_pixels(grid); i++)
            result[i] = is_within(squares[i], params->radius) == (*step == 'd');
        free(squares);
    }
    return true;
}

static bool is_at_edge(const imcl_layout *grid, int64_t voxel) {
    int64_t at[3];
    place_of_voxel(grid->size, voxel, at);
    for (int axis = 0; axis < 3; axis++)
        if (grid->size[axis] > 1 && (at[axis] == 0 || at[axis] == grid->size[axis] - 1))
            return true;
    return imcl_layout_pixels(grid) == 1;
}

bool reference_fill_holes(const imcl_layout *grid, const uint8_t *mask, int connectivity,
                          uint8_t *filled) {
    const int64_t count = imcl_layout_pixels(grid);
    const imcl_label_params params = {sizeof params, connectivity, false};
    uint32_t *labels = malloc((size_t)count * sizeof *labels);
    bool *is_outside = calloc((size_t)count + 1, sizeof *is_outside);
    const bool has_memory = labels && is_outside;
    if (has_memory) {
        for (int64_t i = 0; i < count; i++)
            filled[i] = !mask[i];
        reference_label(grid, filled, &params, labels);
        for (int64_t i = 0; i < count; i++)
            is_outside[labels[i]] |= labels[i] && is_at_edge(grid, i);
        for (int64_t i = 0; i < count; i++)
            filled[i] = !is_outside[labels[i]];
    }
    free(labels);
    free(is_outside);
    return has_memory;
}

bool reference_is_grown(const imcl_layout *grid, const uint8_t *labels, uint8_t most,
                        double distance, const uint8_t *grown) {
    const int64_t count = imcl_layout_pixels(grid);
    double *to_any = squares_to(grid, labels, true);
    uint8_t *one = malloc((size_t)count);
    bool is_right = to_any && one;
    for (int64_t i = 0; is_right && i < count; i++)
        is_right = (grown[i] != 0) == is_within(to_any[i], distance) && grown[i] <= most;
    for (int label = 1; is_right && label <= most; label++) {
        for (int64_t i = 0; i < count; i++)
            one[i] = labels[i] == label;
        double *to_one = squares_to(grid, one, true);
        is_right = to_one != NULL;
        for (int64_t i = 0; is_right && i < count; i++)
            is_right = grown[i] != label || to_one[i] <= to_any[i] * (1 + 4e-6);
        free(to_one);
    }
    free(to_any);
    free(one);
    return is_right;
}

static bool is_on_surface(const imcl_layout *grid, const uint8_t *mask, int64_t voxel) {
    bool is_exposed = is_at_edge(grid, voxel);
    for (int64_t axis = 0, step = 1; axis < 3 && !is_exposed; step *= grid->size[axis++])
        is_exposed = grid->size[axis] > 1 && !(mask[voxel - step] && mask[voxel + step]);
    return mask[voxel] && is_exposed;
}

static int rising(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Adds the distances from one surface to the other, and gives their number.
static size_t add_distances(const imcl_layout *grid, const uint8_t *from, const uint8_t *to,
                            imcl_mask_scores *scores) {
    double *found = squares_to(grid, to, true);
    size_t count = 0;
    for (int64_t i = 0; found && i < imcl_layout_pixels(grid); i++)
        if (from[i])
            scores->mean_distance += found[count++] = sqrt(found[i]);
    if (count) {
        qsort(found, count, sizeof *found, rising);
        const double place = 0.95 * (double)(count - 1), below = found[(size_t)place];
        scores->hausdorff = fmax(scores->hausdorff, found[count - 1]);
        scores->hausdorff_95 = fmax(scores->hausdorff_95,
                                    below + fmod(place, 1) * (found[(size_t)ceil(place)] - below));
    }
    free(found);
    return count;
}

bool reference_compare(const imcl_layout *grid, const uint8_t *first, const uint8_t *second,
                       imcl_mask_scores *scores) {
    const int64_t count = imcl_layout_pixels(grid);
    uint8_t *surfaces = calloc(2, (size_t)count);
    if (!surfaces)
        return false;
    *scores = (imcl_mask_scores){.dice = 1};
    for (int64_t i = 0; i < count; i++) {
        scores->voxels[0] += first[i] != 0;
        scores->voxels[1] += second[i] != 0;
        scores->shared_voxels += first[i] && second[i];
        surfaces[i] = is_on_surface(grid, first, i);
        surfaces[count + i] = is_on_surface(grid, second, i);
    }
    if (scores->voxels[0] && scores->voxels[1]) {
        size_t measured = add_distances(grid, surfaces, surfaces + count, scores);
        measured += add_distances(grid, surfaces + count, surfaces, scores);
        scores->mean_distance /= (double)measured;
        scores->dice =
            (double)scores->shared_voxels / ((double)(scores->voxels[0] + scores->voxels[1]) / 2);
    } else if (scores->voxels[0] || scores->voxels[1]) {
        scores->dice = 0;
        scores->hausdorff = scores->hausdorff_95 = scores->mean_distance = INFINITY;
    }
    free(surfaces);
    return true;
}

static bool is_close(double got, double wanted) {
    return got == wanted || (isfinite(wanted) && fabs(got - wanted) <= 2e-6 * wanted);
}

bool reference_scores_agree(const imcl_mask_scores *got, const imcl_mask_scores *wanted) {
    return !memcmp(got->voxels, wanted->voxels, sizeof got->voxels) &&
           got->shared_voxels == wanted->shared_voxels && is_close(got->dice, wanted->dice) &&
           is_close(got->hausdorff, wanted->hausdorff) &&
           is_close(got->hausdorff_95, wanted->hausdorff_95) &&
           is_close(got->mean_distance, wanted->mean_distance);
}

double reference_otsu(const uint16_t *values, int64_t count) {
    int64_t *counts = calloc(UINT16_MAX + 1, sizeof *counts);
    if (!counts)
        return NAN;
    long double all[3] = {0}, dark[3] = {0}, least = INFINITY; // the count, the sum and the squares
    double best = values[0];
    for (int64_t i = 0; i < count; i++)
        counts[values[i]]++;
    for (int value = 0; value <= UINT16_MAX; value++)
        for (int power = 0; power < 3 && counts[value]; power++)
            all[power] += (long double)counts[value] * powl(value, power);
    for (int value = 0; value <= UINT16_MAX; value++) {
        for (int power = 0; power < 3 && counts[value]; power++)
            dark[power] += (long double)counts[value] * powl(value, power);
        if (!counts[value] || dark[0] == all[0])
            continue;
        const long double bright = all[1] - dark[1];
        const long double within =
            all[2] - dark[1] * dark[1] / dark[0] - bright * bright / (all[0] - dark[0]);
        best = within < least ? value : best;
        least = fminl(within, least);
    }
    free(counts);
    return best;
}
