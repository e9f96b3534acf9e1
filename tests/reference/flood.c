#include "reference/flood.h"
#include "reference/shapes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEVELS = 1 << 16 };

// Linked lists of voxels. Each link is 1 plus a voxel's index, or 0.
typedef struct queues {
    uint32_t first[LEVELS], last[LEVELS], next[];
} queues;

static queues *new_queues(int64_t voxels) {
    return calloc(1, sizeof(queues) + (size_t)voxels * sizeof(uint32_t));
}

static void push(queues *all, uint32_t level, int64_t voxel) {
    *(all->first[level] ? &all->next[all->last[level] - 1] : &all->first[level]) =
        (uint32_t)voxel + 1;
    all->last[level] = (uint32_t)voxel + 1;
}

// Gives -1 if there is none.
static int64_t pop(queues *all, uint32_t level) {
    const int64_t voxel = (int64_t)all->first[level] - 1;
    if (voxel >= 0)
        all->first[level] = all->next[voxel];
    return voxel;
}

typedef struct flood {
    reference_relief relief;
    uint32_t flip;
    int reach;
    queues *wet;
    uint64_t *order; // the level times 2^32, plus 1 and the steps; or 0 where it is dry
} flood;

static flood new_flood(reference_relief relief, int connectivity, bool descends) {
    const int64_t voxels = imcl_layout_pixels(relief.grid);
    return (flood){relief, descends ? LEVELS - 1 : 0,
                   connectivity == 26 || connectivity == IMCL_ALL_NEIGHBOURS ? 3
                   : connectivity == 8 || connectivity == 18                 ? 2
                                                                             : 1,
                   new_queues(voxels), calloc((size_t)voxels, sizeof(uint64_t))};
}

static bool takes_part(const flood *water, int64_t voxel) {
    return !water->relief.mask || water->relief.mask[voxel];
}

static uint32_t height_of(const flood *water, int64_t voxel) {
    return water->relief.values[voxel] ^ water->flip;
}

static void wet(flood *water, int64_t voxel, uint64_t order) {
    water->order[voxel] = order;
    push(water->wet, (uint32_t)(order >> 32), voxel);
}

// Wets the dry neighbours, and gives the one that was wet first, or else the voxel itself.
static int64_t spread(flood *water, int64_t voxel) {
    const int64_t *size = water->relief.grid->size;
    const uint64_t own = water->order[voxel];
    int64_t at[3], source = voxel;
    place_of_voxel(size, voxel, at);
    // Or each row's miss of the cache would wait for the last.
    for (int row = 0; row < 9; row++) {
        const int64_t other = voxel + size[0] * (row % 3 - 1 + size[1] * (row / 3 - 1));
        if (other >= 0 && other < size[0] * size[1] * size[2] && (water->reach > 1 || row % 2))
            __builtin_prefetch(&water->order[other]);
    }
#pragma GCC unroll 27
    for (int way = 0; way < 27; way++) {
        const int step[3] = {way % 3 - 1, way / 3 % 3 - 1, way / 9 - 1};
        bool is_neighbour = abs(step[0]) + abs(step[1]) + abs(step[2]) <= water->reach;
        for (int axis = 0; axis < 3; axis++)
            is_neighbour =
                is_neighbour && at[axis] + step[axis] >= 0 && at[axis] + step[axis] < size[axis];
        const int64_t other = voxel + step[0] + size[0] * (step[1] + size[1] * step[2]);
        if (!is_neighbour || !takes_part(water, other))
            continue;
        if (!water->order[other]) {
            const uint64_t height = height_of(water, other);
            wet(water, other, height > own >> 32 ? (height << 32) + 2 : own + 1);
        }
        source = water->order[other] < water->order[source] ? other : source;
    }
    return source;
}

bool reference_watershed(reference_relief relief, const uint32_t *seeds,
                         const imcl_watershed_params *params, uint32_t *labels) {
    flood water = new_flood(relief, params->connectivity, params->invert);
    const bool has_memory = water.wet && water.order;
    for (int64_t voxel = 0; has_memory && voxel < imcl_layout_pixels(relief.grid); voxel++) {
        labels[voxel] = takes_part(&water, voxel) ? seeds[voxel] : 0;
        if (labels[voxel])
            wet(&water, voxel, ((uint64_t)height_of(&water, voxel) << 32) + 1);
    }
    for (uint32_t level = 0; has_memory && level < LEVELS; level++) {
        for (int64_t voxel = 0; (voxel = pop(water.wet, level)) >= 0;) {
            const int64_t source = spread(&water, voxel);
            labels[voxel] = labels[seeds[voxel] ? voxel : source];
        }
    }
    free(water.wet);
    free(water.order);
    return has_memory;
}

// A spring opens in each voxel once the water is the prominence over it. Those that are still dry
// then are the maxima, with all that they wet at that level.
bool reference_maxima(reference_relief relief, const imcl_maxima_params *params, uint8_t *maxima) {
    const int64_t voxels = imcl_layout_pixels(relief.grid);
    flood water = new_flood(relief, params->connectivity, !params->invert);
    queues *springs = new_queues(voxels);
    const bool has_memory = water.wet && water.order && springs;
    memset(maxima, 0, (size_t)voxels);
    for (int64_t voxel = 0; has_memory && voxel < voxels; voxel++)
        if (takes_part(&water, voxel))
            push(springs, (uint32_t)fmin(height_of(&water, voxel) + params->prominence, LEVELS - 1),
                 voxel);
    for (uint32_t level = 0; has_memory && level < LEVELS; level++) {
        int64_t voxel = 0;
        while ((voxel = pop(water.wet, level)) >= 0)
            spread(&water, voxel);
        while ((voxel = pop(springs, level)) >= 0)
            if (!water.order[voxel])
                wet(&water, voxel, ((uint64_t)level << 32) + 1);
        for (; (voxel = pop(water.wet, level)) >= 0; maxima[voxel] = 1)
            spread(&water, voxel);
    }
    free(springs);
    free(water.wet);
    free(water.order);
    return has_memory;
}
