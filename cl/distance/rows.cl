// The pass along x by itself, for slabs that have no room for whole planes. An item has a segment.
#include "imcl/distance/store.cl"
#include "imcl/distance/sweep.cl"

#define OPEN(name) IMCL_OPEN_AXES(name, AXIS_X, AXIS_Y, AXIS_Z)

kernel void distance_rows(IMCL_IMAGE(carry), IMCL_IMAGE(winners), global const uint *bitmap,
                          global const int *before, global const int *after, int4 size,
                          cost weight) {
    const outputs out = {.carry = OPEN(carry), .winners = OPEN(winners)};
    const site_map sites = {bitmap, before, after, size};
    const ulong rest = get_global_id(0) / size.y;
    const int segments = (size.x + SEGMENT - 1) / SEGMENT, y = get_global_id(0) % size.y;
    const int start = rest % segments * SEGMENT, z = rest / segments;
    if (z >= size.z)
        return;
    const site_word word = word_at(&sites, start, y, z);
    envelope best;
    sweep_row(word, start, SEGMENT, weight, best.least);
#pragma unroll
    for (int i = 0; i < SEGMENT; i++)
        best.winner[i] = max(nearest_site(word, start + i), 0);
    store_segment(&out, (run){{y, z, size.x, 1}, 0, start, min(size.x - start, SEGMENT), 0}, &best);
}
