// Two sweeps. After the first, each voxel holds 1 plus the index of an earlier one of its
// component, or of itself if it is the first.
#include "reference/label.h"

#include <stdlib.h>

static uint32_t first_voxel(uint32_t *links, uint32_t voxel) {
    while (links[voxel] != voxel + 1) {
        links[voxel] = links[links[voxel] - 1];
        voxel = links[voxel] - 1;
    }
    return voxel;
}

static void join(uint32_t *links, uint32_t a, uint32_t b) {
    a = first_voxel(links, a);
    b = first_voxel(links, b);
    links[a > b ? a : b] = (a > b ? b : a) + 1;
}

// Those of the 13 earlier voxels of a 3x3x3 cube that are neighbours of its middle.
static int list_steps(int connectivity, int steps[13][3]) {
    const int reach = connectivity == 26 || connectivity == IMCL_ALL_NEIGHBOURS ? 3
                      : connectivity == 8 || connectivity == 18                 ? 2
                                                                                : 1;
    int count = 0;
    for (int i = 0; i < 13; i++) {
        int *step = steps[count];
        step[0] = i % 3 - 1;
        step[1] = i / 3 % 3 - 1;
        step[2] = i / 9 - 1;
        count += abs(step[0]) + abs(step[1]) + abs(step[2]) <= reach;
    }
    return count;
}

static void link_row(const int64_t size[3], int64_t row, const int step[3], const uint8_t *mask,
                     bool by_value, uint32_t *links) {
    const int64_t y = row % size[1] + step[1], z = row / size[1] + step[2];
    if (y < 0 || y >= size[1] || z < 0)
        return;
    for (int64_t x = step[0] < 0; x < size[0] - (step[0] > 0); x++) {
        const int64_t own = row * size[0] + x, other = (z * size[1] + y) * size[0] + x + step[0];
        if (mask[own] && mask[other] && (!by_value || mask[own] == mask[other]))
            join(links, (uint32_t)own, (uint32_t)other);
    }
}

uint32_t reference_label(const imcl_layout *grid, const uint8_t *mask,
                         const imcl_label_params *params, uint32_t *labels) {
    const uint32_t voxels = (uint32_t)imcl_layout_pixels(grid);
    int steps[13][3];
    const int step_count = list_steps(params->connectivity, steps);
    for (uint32_t i = 0; i < voxels; i++)
        labels[i] = mask[i] ? i + 1 : 0;
    for (int64_t row = 0; row < grid->size[1] * grid->size[2]; row++)
        for (int i = 0; i < step_count; i++)
            link_row(grid->size, row, steps[i], mask, params->by_value, labels);

    uint32_t count = 0;
    for (uint32_t i = 0; i < voxels; i++)
        if (labels[i])
            labels[i] = labels[i] == i + 1 ? ++count : labels[labels[i] - 1];
    return count;
}
