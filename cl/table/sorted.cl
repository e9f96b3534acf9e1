// Scattered points in a table that no cache holds. Each would open a page of memory for a few
// bytes, which costs more than moving the points twice.
//
// The table is cut into bins of 2^bin_bits nodes, which a cache does hold. Each tile of points is
// sorted by bin; then one bin after the other is looked up, for all tiles; then each tile's values
// go back into its order. A tile whose points come in good order is looked up at once.
#include "imcl/common/scan.cl"
#include "imcl/table/lookup.cl"

enum { TILE = BATCH * GROUP, NEAR = 4 };

// `starts` has a row of all tiles for each bin, and one for their ends. There are at most GROUP
// rows. `slots` tells where each point went in its tile.
#define SORTING                                                                                    \
    global float *sorted, global float *results, global ushort *slots, global ushort *starts,      \
        uint tiles, uint bins, int bin_bits

IMCL_INLINE ulong node_of(const lookup *job, const float point[3]) {
    const imcl_cell cell = imcl_cell_at(&job->table.grid, point);
    return imcl_corner(&job->table.grid, &cell, 0);
}

// Points that follow each other along a row share their nodes, so then the table itself is less to
// read than its cells.
IMCL_INLINE void look_up_in_turn(const lookup *job, bool follow_rows) {
    cursor reader = {0}, writer = {0};
#pragma unroll 1
    for (int nth = 0; nth < BATCH; nth++) {
        float point[3], values[CHANNELS];
        read_point(job, &reader, batch_pixel(nth), point);
        const imcl_cell cell = imcl_cell_at(&job->table.grid, point);
        if (follow_rows)
            imcl_sample(&job->table.grid, job->table.nodes, &cell, values);
        else
            sample_cell(job, cell, values);
        write_values(job, &writer, batch_pixel(nth), values);
    }
}

// Each item judges one step from a point to the next. A tile that needs no sorting gets empty bins.
GROUP_KERNEL look_up_ordered(LOOKUP, SORTING) {
    local uint jumps, leaps; // to a node that is not near, and to another bin
    const lookup job = OPEN_LOOKUP;
    const uint item = get_local_id(0), tile = get_group_id(0);
    float point[3], next[3];
    cursor reader = {0};
    read_point(&job, &reader, batch_pixel(0), point);
    read_point(&job, &reader, batch_pixel(0) + 1, next);
    if (item == 0)
        jumps = leaps = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const ulong from = node_of(&job, point), to = node_of(&job, next);
    if (abs_diff(from, to) > NEAR)
        atomic_inc(&jumps);
    if (from >> bin_bits != to >> bin_bits)
        atomic_inc(&leaps);
    barrier(CLK_LOCAL_MEM_FENCE);
    const bool is_ordered = leaps <= GROUP / 4;
    if (item == bins || (is_ordered && item < bins))
        starts[item * tiles + tile] = is_ordered ? 0 : TILE;
    if (is_ordered)
        look_up_in_turn(&job, jumps <= GROUP / 4);
}

IMCL_INLINE bool needs_sorting(global const ushort *starts, uint tiles, uint bins) {
    return starts[bins * tiles + get_group_id(0)] > 0;
}

GROUP_KERNEL sort_points(LOOKUP, SORTING) {
    local float staged[TILE * AXES];
    local uint counts[GROUP], space[SCAN_SPACE];
    if (!needs_sorting(starts, tiles, bins))
        return;
    const lookup job = OPEN_LOOKUP;
    const uint item = get_local_id(0), tile = get_group_id(0);
    float points[BATCH][3];
    uint bin[BATCH], rank[BATCH], total;
    read_batch(&job, points);
    counts[item] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED (nth, BATCH) {
        bin[nth] = node_of(&job, points[nth]) >> bin_bits;
        rank[nth] = atomic_inc(&counts[bin[nth]]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    counts[item] = group_scan(space, counts[item], &total);
    if (item < bins)
        starts[item * tiles + tile] = counts[item];
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED (nth, BATCH) {
        const uint slot = counts[bin[nth]] + rank[nth];
        slots[batch_pixel(nth)] = slot;
        UNROLLED (axis, AXES)
            staged[slot * AXES + axis] = points[nth][axis];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED (i, BATCH * AXES)
        sorted[tile * (TILE * AXES) + i * GROUP + item] = staged[i * GROUP + item];
}

// SHARERS items take the points that one bin has in each of TURNS tiles. The bins lie along axis 1.
GROUP_KERNEL look_up_bins(LOOKUP, SORTING) {
    const lookup job = OPEN_LOOKUP;
    const uint first_tile = (uint)get_global_id(0) / SHARERS * TURNS;
    global const ushort *row = starts + get_group_id(1) * tiles;
    uint ranges[TURNS];
    UNROLLED (turn, TURNS) {
        const uint tile = first_tile + turn;
        ranges[turn] = tile < tiles ? upsample(row[tiles + tile], row[tile]) : 0;
    }
    UNROLLED (turn, TURNS) {
        const uint tile = first_tile + turn, end = tile * TILE + (ranges[turn] >> 16);
#pragma unroll 1
        for (uint slot = tile * TILE + (ushort)ranges[turn] + (uint)get_local_id(0) % SHARERS;
             slot < end; slot += SHARERS) {
            float point[3], values[CHANNELS];
            UNROLLED (axis, AXES)
                point[axis] = sorted[slot * AXES + axis];
            sample_cell(&job, imcl_cell_at(&job.table.grid, point), values);
            UNROLLED (c, CHANNELS)
                results[slot * CHANNELS + c] = values[c];
        }
    }
}

GROUP_KERNEL restore_order(LOOKUP, SORTING) {
    local float staged[TILE * CHANNELS];
    if (!needs_sorting(starts, tiles, bins))
        return;
    const lookup job = OPEN_LOOKUP;
    const uint item = get_local_id(0), tile = get_group_id(0);
    uint slot[BATCH];
    UNROLLED (nth, BATCH)
        slot[nth] = slots[batch_pixel(nth)];
    UNROLLED (i, BATCH * CHANNELS)
        staged[i * GROUP + item] = results[tile * (TILE * CHANNELS) + i * GROUP + item];
    barrier(CLK_LOCAL_MEM_FENCE);
    float values[BATCH][CHANNELS];
    UNROLLED (nth, BATCH)
        UNROLLED (c, CHANNELS)
            values[nth][c] = staged[slot[nth] * CHANNELS + c];
    write_batch(&job, values);
}
