// The pass along x by itself: for an image that is one line, and for slabs that have no room for
// whole planes. An item has a segment.
#include "imcl/common/loops.cl"
#include "imcl/distance/rims.cl"
#include "imcl/distance/store.cl"

ROOMY kernel void distance_rows(OUTPUTS, cost weight) {
    const outputs out = OPEN_OUTPUTS;
    const ulong rest = get_global_id(0) / size.y;
    const int segments = (size.x + SEGMENT - 1) / SEGMENT, y = get_global_id(0) % size.y;
    const int start = rest % segments * SEGMENT, z = rest / segments;
    if (z >= size.z)
        return;
    const site_word word = word_at(&out.sites, start, y, z);
    envelope best;
    sweep_row(word, start, SEGMENT, weight, best.least);
#pragma unroll
    for (int i = 0; i < SEGMENT; i++)
        best.winner[i] = max(nearest_site(word, start + i), 0);
    const uint inside = PER_LABEL && IS_LAST ? object_bits(object, size, start, y, z) : 0;
    const place row = {y, z, size.x, 1};
    store_whole_or_part(&out, (run){row, 0, start, size.x - start, inside}, &best);
}
