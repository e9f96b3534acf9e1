#include "reference/regions.h"
#include "reference/convert.h"
#include "reference/shapes.h"

#include <math.h>
#include <stdlib.h>

static long double pixel_of(const packed_image *image, int64_t index) {
    return reference_load(image->layout.type, image->pixels, (size_t)index);
}

// A region starts with its label, so this compares both.
static int by_value(const void *a, const void *b) {
    const long double first = *(const long double *)a, second = *(const long double *)b;
    return (first > second) - (first < second);
}

reference_region *reference_find(const reference_regions *regions, long double label) {
    return bsearch(&label, regions->at, regions->count, sizeof *regions->at, by_value);
}

long double reference_reported_label(imcl_type type, int64_t label) {
    return type == IMCL_U64 ? (long double)(uint64_t)label : (long double)label;
}

// Lists the label of each run, or only counts them.
static size_t list_runs(const packed_image *labels, long double *list) {
    size_t count = 0;
    long double last = 0;
    for (int64_t i = 0, end = imcl_layout_pixels(&labels->layout); i < end; i++) {
        const long double label = pixel_of(labels, i);
        if (label == 0 || label == last)
            continue;
        if (list)
            list[count] = label;
        last = label;
        count++;
    }
    return count;
}

static reference_regions list_regions(const packed_image *labels) {
    const size_t runs = list_runs(labels, NULL);
    long double *list = calloc(runs + 1, sizeof *list);
    reference_regions regions = {0};
    if (!list)
        return regions;
    qsort(list, list_runs(labels, list), sizeof *list, by_value);
    for (size_t i = 0; i < runs; i++)
        if (i == 0 || list[i] != list[regions.count - 1])
            list[regions.count++] = list[i];
    regions.at = calloc(regions.count + 1, sizeof *regions.at);
    for (size_t i = 0; regions.at && i < regions.count; i++)
        regions.at[i].label = list[i];
    free(list);
    return regions;
}

static void add_voxel(reference_region *region, const int64_t at[3], long double value) {
    const bool is_first = region->count++ == 0;
    for (int axis = 0; axis < 3; axis++) {
        if (is_first || at[axis] < region->first[axis])
            region->first[axis] = at[axis];
        if (at[axis] > region->last[axis])
            region->last[axis] = at[axis];
        region->places[axis] += (long double)at[axis];
    }
    region->sum += value;
    region->magnitudes += fabsl(value);
    if (is_first || value < region->min || isnan(value))
        region->min = value;
    if (is_first || value > region->max || isnan(value))
        region->max = value;
}

static void add_exactly(imcl_int128 *sum, long double value) {
    const uint64_t low = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
    sum->low += low;
    sum->high += (sum->low < low) - (value < 0);
}

static void sweep(const packed_image *labels, const packed_image *values, bool knows_means,
                  const reference_regions *regions) {
    reference_region *region = regions->at;
    for (int64_t i = 0, end = imcl_layout_pixels(&labels->layout); i < end; i++) {
        const long double label = pixel_of(labels, i);
        if (label == 0)
            continue;
        if (region->label != label)
            region = reference_find(regions, label);
        const long double value = values->pixels ? pixel_of(values, i) : 0;
        if (knows_means) {
            const long double deviation = value - region->sum / region->count;
            region->squared_deviations += deviation * deviation;
            continue;
        }
        int64_t at[3];
        place_of_voxel(labels->layout.size, i, at);
        add_voxel(region, at, value);
        if (values->layout.type < IMCL_F32)
            add_exactly(&region->exact_sum, value);
    }
}

reference_regions reference_measure(const packed_image *labels, const packed_image *values) {
    const reference_regions regions = list_regions(labels);
    if (regions.at)
        sweep(labels, values, false, &regions);
    if (regions.at && values->pixels)
        sweep(labels, values, true, &regions);
    return regions;
}
