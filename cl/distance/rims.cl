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

// A bit for each voxel that is not zero, from `x` on.
IMCL_INLINE uint object_bits(global const uint *object, int4 size, int x, int y, int z) {
    return object[word_index(size, x / WORD_BITS, y, z)] >> x % WORD_BITS;
}

// In the last pass it gives the segment's object bits.
IMCL_INLINE uint stop_at_rims(const line_maps *maps, place place, int line, int start, cost weight,
                              envelope *best) {
    const int y = coordinate(place, line, start, 0), z = coordinate(place, line, start, 3 - ALONG);
    cost ways[SEGMENT];
    sweep_row(word_at(&maps->rims, start, y, z), start, SEGMENT, weight, ways);
#pragma unroll
    for (int i = 0; i < SEGMENT; i += SIMD)
        WIDE_STORE(lower_each(WIDE_LOAD(best->least + i), WIDE_LOAD(ways + i)), best->least + i);
    return IS_LAST ? object_bits(maps->object, maps->rims.size, start, y, z) : 0;
}

#endif
