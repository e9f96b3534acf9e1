// A tile is LINES whole lines side by side, held by one group of GROUP items. It lies in local
// memory or, if one line is too long for that, in global memory.
// A line is cut into segments, and those into chunks of four costs that are read at once.
#ifndef IMCL_DISTANCE_TILE_CL
#define IMCL_DISTANCE_TILE_CL

#include "imcl/distance/cost.cl"

#if IS_LOCAL
#define TILE local
#define TILE_FENCE CLK_LOCAL_MEM_FENCE
#else
#define TILE global
#define TILE_FENCE CLK_GLOBAL_MEM_FENCE
#endif

// With HOLDS_STEPS, pass y's tile has each voxel's steps along x, which take less room than costs.
#if HOLDS_STEPS
#define ENTRY ushort
#else
#define ENTRY COST
#endif
#define NO_STEPS (IS_NO_SITE_A_SQUARE ? ROOT_OF_NO_SITE : USHRT_MAX)
typedef ENTRY entry;
typedef IMCL_JOIN(ENTRY, 4) entry4;

#define CHUNK 4
#define CHUNKS_PER_SEGMENT (SEGMENT / CHUNK)

// Neighbouring items take neighbouring lines, so that they touch neighbouring memory and, since the
// picture changes little from one line to the next, run the same number of steps.
#define LANES (LINES < GROUP ? LINES : GROUP)
#define FOR_EACH_LINE(line)                                                                        \
    for (int line = (uint)get_local_id(0) % LANES; line < LINES; line += LANES)
#define FOR_MY_SHARE(task, count)                                                                  \
    for (int task = (uint)get_local_id(0) / LANES; task < (count); task += GROUP / LANES)

// To spread over the banks of local memory, a row of chunks takes PITCH places, and GAP more follow
// each segment. set_lines in src/ops/distance/plan.c counts the same.
#define SEGMENT_PITCH (CHUNKS_PER_SEGMENT * PITCH + GAP)

// The floors and the anchors end with SPARE_ROWS: none or, with few lines, a place for each item.
typedef struct {
    TILE entry4 *chunks;  // with no site past a line's end
    TILE cost *floors;    // [segment][LINES]: the segment's least cost
    TILE ushort *anchors; // [segment][LINES]: the winning chunk at the segment's start
    int segments;
    cost weight, x_weight; // of one step along a line, and along x
} tile;

IMCL_INLINE tile open_tile(TILE entry4 *memory, int length, cost weight, cost x_weight) {
    const int segments = (uint)(length + SEGMENT - 1) / SEGMENT;
    TILE cost *floors = (TILE cost *)(memory + segments * SEGMENT_PITCH);
    return (tile){memory,   floors, (TILE ushort *)(floors + (segments + SPARE_ROWS) * LINES),
                  segments, weight, x_weight};
}

IMCL_INLINE TILE entry4 *chunk_at(const tile *tile, int line, int chunk) {
    return tile->chunks + (chunk * PITCH + (int)((uint)chunk / CHUNKS_PER_SEGMENT) * GAP + line);
}

IMCL_INLINE TILE entry4 *chunk_in(const tile *tile, int line, int segment, int index) {
    return tile->chunks + (segment * SEGMENT_PITCH + line) + index * PITCH;
}

IMCL_INLINE cost4 costs_in(const tile *tile, const TILE entry4 *chunk) {
    const cost4 held = IMCL_JOIN(convert_, IMCL_JOIN(COST, 4))(*chunk);
    if (!HOLDS_STEPS)
        return held;
    if (IS_NO_SITE_A_SQUARE)
        return held * held;
    return held == NO_STEPS ? (cost4)NO_SITE : COST_OF(held, tile->x_weight);
}

IMCL_INLINE cost floor_of(const tile *tile, int line, int segment) {
    return tile->floors[segment * LINES + line];
}

IMCL_INLINE TILE entry *entry_at(const tile *tile, int line, int position) {
    return (TILE entry *)chunk_at(tile, line, (uint)position / CHUNK) + (uint)position % CHUNK;
}

#endif
