// Where an item's samples lie.
//
// Lines run along axis ALONG. They are numbered along FAST, then MIDDLE, then SLOW, where 3 is the
// channels. A line is cut into blocks, one for each team, and those into chunks of CHUNK samples.
// On a CPU an item is a team of its own, and works on SIMD blocks at once. Its chunks are in
// memory, so CHUNK is only their greatest length.
#ifndef IMCL_GAUSSIAN_LINES_CL
#define IMCL_GAUSSIAN_LINES_CL

#include "imcl/common/place.cl"
#include "imcl/gaussian/team.cl"

// Where a line's samples are adjacent in memory, a team moves them in turns, and sorts them out in
// local memory.
#define IS_STAGED (IS_ALONG && CHUNKS > 1)
#define SAMPLE_STEP (IS_STAGED ? CHUNKS : 1)

#define FOR_LANES(lane) for (int lane = 0; lane < SIMD; lane++)

// imcl_gaussian_cut in src/ops/gaussian/plan.h.
typedef struct {
    uint lines, length, blocks, chunk;
} line_cut;

IMCL_INLINE int chunk_of(line_cut cut) {
    return SIMD == 1 ? CHUNK : cut.chunk;
}

typedef struct {
    uint line, block;
    uint3 place;  // of the line
    uint first;   // the index along it of the first sample that the item moves
    int count;    // of those that it moves, and that exist
    bool is_real; // if not, it lies past the last line, and moves nothing
} task;

IMCL_INLINE long size_along(const imcl_image *image, int axis) {
    return axis == 3 ? image->channels : image->size[axis];
}

IMCL_INLINE long stride_along(const imcl_image *image, int axis) {
    return axis == 3 ? image->channel_stride : image->stride[axis];
}

IMCL_INLINE uint first_in_block(void) {
    return own_chunk() * (IS_STAGED ? 1 : CHUNK);
}

IMCL_INLINE task find_task(const imcl_image *image, line_cut cut, uint group, int lane) {
    const uint tiles = (cut.lines - 1) / LINES + 1, wanted = group * SIMD + lane;
    const uint index = min(wanted, tiles * cut.blocks - 1);
    const uint block = IS_ALONG ? index % cut.blocks : index / tiles;
    const uint line = (IS_ALONG ? index / cut.blocks : index % tiles) * LINES + own_team();
    task found = {min(line, cut.lines - 1), block};
    found.place = place_in(found.line, size_along(image, FAST), size_along(image, MIDDLE));
    found.first = block * chunk_of(cut) * CHUNKS + first_in_block();
    found.is_real = line < cut.lines && index == wanted;
    const uint left = sub_sat(cut.length + SAMPLE_STEP - 1, found.first) / SAMPLE_STEP;
    found.count = found.is_real ? min(left, (uint)chunk_of(cut)) : 0;
    return found;
}

// Most of a CPU's lanes have the line after that of the lane before, which takes no division.
IMCL_INLINE void find_tasks(const imcl_image *image, line_cut cut, uint group, task tasks[SIMD]) {
    task own = {0};
    FOR_LANES (lane) {
        own.line++;
        own.place.x++;
        if (!own.is_real || own.place.x >= size_along(image, FAST) || (IS_ALONG && cut.blocks > 1))
            own = find_task(image, cut, group, lane);
        tasks[lane] = own;
    }
}

IMCL_INLINE global uchar *sample_at(const imcl_image *image, const task *own, uint index) {
    return image->origin + own->place.x * stride_along(image, FAST) +
           own->place.y * stride_along(image, MIDDLE) + own->place.z * stride_along(image, SLOW) +
           index * image->stride[ALONG];
}

// The bytes from one sample that an item moves to its next.
IMCL_INLINE STEP step_in(const imcl_image *image, int bytes) {
    return SAMPLE_STEP * (IS_DENSE ? bytes : (STEP)image->stride[ALONG]);
}

#define NTH(type, first, step, i) ((global type *)((first) + (long)(step) * (i)))

// The stage has each item's chunk. A gap after it spreads the chunks over the banks.
#define STAGE_EACH (CHUNK + 1)

IMCL_INLINE local real *own_stage(local real *stage) {
    return stage + get_local_id(0) * STAGE_EACH;
}

// NaN needs no care here: it is an error.
#if OUTPUT_IS_FLOAT
#define STORED(type) IMCL_JOIN(convert_, type)
#else
#define STORED(type) IMCL_JOIN(IMCL_JOIN(convert_, type), _sat_rte)
#endif

#endif
