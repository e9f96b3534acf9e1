// Scattered points in a table that no cache holds. Each would open a page of memory for a few
// bytes, which costs more than moving the points twice.
//
// The table is cut into bins of 2^bin_bits nodes, which a cache does hold. Each tile of points is
// sorted by bin; then one bin after the other is looked up, for all tiles; then each tile's values
// go back into its order. A tile whose points come in good order is looked up at once.
#include "imcl/common/scan.cl"
#include "imcl/table/lookup.cl"

enum { TILE = BATCH * GROUP };

// `starts` has a row of all tiles for each bin, and one for their ends. There are at most GROUP
// rows. `slots` tells where each point went in its tile.
#define SORTING                                                                                    \
    global float *sorted, global float *results, global ushort *slots, global ushort *starts,      \
        uint tiles, uint bins, int bin_bits

IMCL_INLINE void look_up(const lookup *job, const float point[3], float *values) {
    sample_cell(job, imcl_cell_at(&job->table.grid, point), values);
}

IMCL_INLINE uint bin_of(const lookup *job, const float point[3], int bin_bits) {
    const imcl_cell cell = imcl_cell_at(&job->table.grid, point);
    return imcl_corner(&job->table.grid, &cell, 0) >> bin_bits;
}

GROUP_KERNEL sort_points(LOOKUP, SORTING) {
    local float staged[TILE * AXES];
    local uint counts[GROUP], space[SCAN_SPACE], jumps;
    const lookup job = OPEN_LOOKUP;
    const uint item = get_local_id(0), tile = get_group_id(0);
    float points[BATCH][3], next[3];
    uint bin[BATCH], rank[BATCH], total;
    read_batch(&job, points);
    cursor reader = {0};
    read_point(&job, &reader, batch_pixel(0) + 1, next);
    counts[item] = 0;
    if (item == 0)
        jumps = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (bin_of(&job, points[0], bin_bits) != bin_of(&job, next, bin_bits))
        atomic_inc(&jumps);
    barrier(CLK_LOCAL_MEM_FENCE);

    const bool sorts = jumps > GROUP / 4;
    if (sorts) {
        UNROLLED (nth, BATCH) {
            bin[nth] = bin_of(&job, points[nth], bin_bits);
            rank[nth] = atomic_inc(&counts[bin[nth]]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    counts[item] = group_scan(space, counts[item], &total);
    if (item <= bins)
        starts[item * tiles + tile] = counts[item];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (sorts) {
        UNROLLED (nth, BATCH) {
            const uint slot = counts[bin[nth]] + rank[nth];
            slots[batch_pixel(nth)] = slot;
            UNROLLED (axis, AXES)
                staged[slot * AXES + axis] = points[nth][axis];
        }
    } else {
        float values[BATCH][CHANNELS];
        UNROLLED (nth, BATCH)
            look_up(&job, points[nth], values[nth]);
        write_batch(&job, values);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (sorts)
        UNROLLED (i, BATCH * AXES)
            sorted[tile * (TILE * AXES) + i * GROUP + item] = staged[i * GROUP + item];
}

// SHARERS items take the points that one tile has in one bin. The bins lie along axis 1.
GROUP_KERNEL look_up_bins(LOOKUP, SORTING) {
    const lookup job = OPEN_LOOKUP;
    const uint tile = (uint)get_global_id(0) / SHARERS, row = get_group_id(1) * tiles + tile;
    if (tile >= tiles)
        return;
    const uint end = tile * TILE + starts[row + tiles];
    for (uint slot = tile * TILE + starts[row] + (uint)get_local_id(0) % SHARERS; slot < end;
         slot += SHARERS) {
        float point[3], values[CHANNELS];
        UNROLLED (axis, AXES)
            point[axis] = sorted[slot * AXES + axis];
        look_up(&job, point, values);
        UNROLLED (c, CHANNELS)
            results[slot * CHANNELS + c] = values[c];
    }
}

GROUP_KERNEL restore_order(LOOKUP, SORTING) {
    local float staged[TILE * CHANNELS];
    const lookup job = OPEN_LOOKUP;
    const uint item = get_local_id(0), tile = get_group_id(0);
    const bool was_sorted = starts[bins * tiles + tile] > 0;
    uint slot[BATCH];
    if (was_sorted) {
        UNROLLED (nth, BATCH)
            slot[nth] = slots[batch_pixel(nth)];
        UNROLLED (i, BATCH * CHANNELS)
            staged[i * GROUP + item] = results[tile * (TILE * CHANNELS) + i * GROUP + item];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (was_sorted) {
        float values[BATCH][CHANNELS];
        UNROLLED (nth, BATCH)
            UNROLLED (c, CHANNELS)
                values[nth][c] = staged[slot[nth] * CHANNELS + c];
        write_batch(&job, values);
    }
}
