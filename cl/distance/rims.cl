// PER_LABEL, a pass takes the usual envelope, and lowers it to the way to the nearest other label
// in the line. That is exact: whatever lies beyond that voxel costs more than the way there.
#ifndef IMCL_DISTANCE_RIMS_CL
#define IMCL_DISTANCE_RIMS_CL

#include "imcl/distance/envelope.cl"
#include "imcl/distance/place.cl"
#include "imcl/distance/sweep.cl"

// Bitmaps whose rows are the lines of this pass: of the rims, and of the non-zero voxels.
typedef struct {
    site_map rims;
    global const uint *object;
} line_maps;

IMCL_INLINE int4 size_along_lines(int4 size) {
    return ALONG == 1 ? size.yxzw : size.zxyw;
}

// Gives a bit for each voxel of the segment that is not zero.
IMCL_INLINE uint stop_at_rims(const line_maps *maps, place place, int line, int start, cost weight,
                              envelope *best) {
    const int y = coordinate(place, line, start, 0), z = coordinate(place, line, start, 3 - ALONG);
    cost ways[SEGMENT];
    sweep_row(word_at(&maps->rims, start, y, z), start, SEGMENT, weight, ways);
#pragma unroll
    for (int i = 0; i < SEGMENT; i += SIMD)
        WIDE_STORE(lower_each(WIDE_LOAD(best->least + i), WIDE_LOAD(ways + i)), best->least + i);
    if (!IS_LAST)
        return 0;
    return maps->object[word_index(maps->rims.size, start / WORD_BITS, y, z)] >> start % WORD_BITS;
}

#endif
