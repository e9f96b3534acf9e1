#include "reference/convert.h"
#include "reference/regions.h"

#include <stdlib.h>

static bool may_stay(const imcl_layout *grid, const imcl_select_params *params,
                     const reference_region *region) {
    for (int axis = 0; params->drop_edge && axis < 3; axis++)
        if (grid->size[axis] > 1 &&
            (region->first[axis] == 0 || region->last[axis] == grid->size[axis] - 1))
            return false;
    return region->count >= params->min_voxels && region->count <= params->max_voxels;
}

static int by_label(const void *a, const void *b) {
    const reference_region *first = a, *second = b;
    return (first->label > second->label) - (first->label < second->label);
}

static int by_falling_count(const void *a, const void *b) {
    const reference_region *first = a, *second = b;
    return first->count == second->count ? by_label(a, b) : first->count > second->count ? -1 : 1;
}

static void keep(const imcl_layout *grid, const imcl_select_params *params,
                 reference_regions *regions) {
    size_t kept = 0;
    qsort(regions->at, regions->count, sizeof *regions->at, by_falling_count);
    for (size_t i = 0; i < regions->count && kept < params->keep_largest; i++)
        if (may_stay(grid, params, &regions->at[i]))
            regions->at[kept++] = regions->at[i];
    regions->count = kept;
    qsort(regions->at, kept, sizeof *regions->at, by_label);
}

const char *reference_selection_fault(const packed_image *labels, const imcl_select_params *params,
                                      const packed_image *selected, uint64_t count) {
    reference_regions regions = reference_measure(labels, &(packed_image){0});
    if (!regions.at)
        return "the reference's memory";
    keep(&labels->layout, params, &regions);
    const char *fault = count == regions.count ? NULL : "the count";
    long double last = 0, wanted = 0;
    for (size_t i = 0, end = (size_t)imcl_layout_pixels(&labels->layout); !fault && i < end; i++) {
        const long double label = reference_load(labels->layout.type, labels->pixels, i);
        if (label != last) {
            const reference_region *region = reference_find(&regions, label);
            wanted = !region ? 0 : params->renumber ? region - regions.at + 1 : label;
            last = label;
        }
        if (reference_load(selected->layout.type, selected->pixels, i) != wanted)
            fault = "a voxel";
    }
    free(regions.at);
    return fault;
}
