// Where an item's samples lie, and moving them to and from its registers.
//
// Lines run along axis ALONG. They are numbered along FAST, then MIDDLE, then SLOW, where 3 is the
// channels. A line is cut into blocks, one for each team, and those into chunks of CHUNK samples.
// On a CPU an item is a team of its own, and works on SIMD blocks at once.
#ifndef IMCL_GAUSSIAN_LINES_CL
#define IMCL_GAUSSIAN_LINES_CL

#include "imcl/common/place.cl"
#include "imcl/gaussian/team.cl"

#define BLOCK (CHUNK * CHUNKS)
// Where a line's samples are adjacent in memory, a team moves them in turns, and sorts them out in
// local memory.
#define IS_STAGED (IS_ALONG && CHUNKS > 1)
#define SAMPLE_STEP (IS_STAGED ? CHUNKS : 1)
// The stage has each item's chunk. A gap after it spreads the chunks over the banks.
#define STAGE_EACH (CHUNK * SIMD + 1)

#define FOR_LANES(lane) for (int lane = 0; lane < SIMD; lane++)
#if SIMD == 1
#define FOR_SAMPLES(i) _Pragma("unroll") for (int i = 0; i < CHUNK; i++)
#else
#define FOR_SAMPLES(i) _Pragma("unroll 4") for (int i = 0; i < CHUNK; i++)
#endif

// imcl_gaussian_cut in src/ops/gaussian/plan.h.
typedef struct {
    uint lines, length, blocks;
} line_cut;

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
    found.first = block * BLOCK + first_in_block();
    found.is_real = line < cut.lines && index == wanted;
    const uint left = sub_sat(cut.length + SAMPLE_STEP - 1, found.first) / SAMPLE_STEP;
    found.count = found.is_real ? min(left, (uint)CHUNK) : 0;
    return found;
}

IMCL_INLINE global uchar *sample_at(const imcl_image *image, const task *own, uint index) {
    return image->origin + own->place.x * stride_along(image, FAST) +
           own->place.y * stride_along(image, MIDDLE) + own->place.z * stride_along(image, SLOW) +
           index * image->stride[ALONG];
}

// Whether the lanes' samples are neighbours in memory, and can be moved as vectors.
IMCL_INLINE bool are_adjacent(const imcl_image *image, const task tasks[SIMD], int bytes) {
    bool adjacent = SIMD > 1 && !IS_ALONG;
    for (int lane = 1; adjacent && lane < SIMD; lane++)
        adjacent = tasks[lane].is_real && tasks[lane].block == tasks[0].block &&
                   sample_at(image, &tasks[lane], 0) == sample_at(image, tasks, 0) + lane * bytes;
    return adjacent;
}

// The bytes from one sample that an item moves to its next.
IMCL_INLINE STEP step_in(const imcl_image *image, int bytes) {
    return SAMPLE_STEP * (IS_DENSE ? bytes : (STEP)image->stride[ALONG]);
}

#define NTH(type, first, step, i) ((global type *)((first) + (long)(step) * (i)))

// Past the line's end the samples are `ends`.
#define DEFINE_SAMPLE_READER(name, type)                                                           \
    IMCL_INLINE void name(const imcl_image *image, const task tasks[SIMD], const float *ends,      \
                          float *samples) {                                                        \
        const STEP step = step_in(image, sizeof(type));                                            \
        if (are_adjacent(image, tasks, sizeof(type))) {                                            \
            global uchar *first = sample_at(image, tasks, tasks[0].first);                         \
            for (int i = 0; i < CHUNK; i++)                                                        \
                WIDE_STORE(i < tasks[0].count                                                      \
                               ? WIDE(convert_float)(WIDE_LOAD(NTH(type, first, step, i)))         \
                               : WIDE_LOAD(ends),                                                  \
                           samples + i * SIMD);                                                    \
            return;                                                                                \
        }                                                                                          \
        FOR_LANES (lane) {                                                                         \
            global uchar *first = sample_at(image, &tasks[lane], tasks[lane].first);               \
            if (tasks[lane].count == CHUNK) {                                                      \
                FOR_SAMPLES (i) {                                                                  \
                    samples[i * SIMD + lane] = *NTH(type, first, step, i);                         \
                }                                                                                  \
                continue;                                                                          \
            }                                                                                      \
            FOR_SAMPLES (i) {                                                                      \
                samples[i * SIMD + lane] =                                                         \
                    i < tasks[lane].count ? *NTH(type, first, step, i) : ends[lane];               \
            }                                                                                      \
        }                                                                                          \
    }

DEFINE_SAMPLE_READER(read_input, INPUT)
DEFINE_SAMPLE_READER(read_floats, float)

// NaN needs no care here: it is an error.
#if OUTPUT_IS_FLOAT
#define STORED(type) IMCL_JOIN(convert_, type)
#else
#define STORED(type) IMCL_JOIN(IMCL_JOIN(convert_, type), _sat_rte)
#endif

IMCL_INLINE void write_output(const imcl_image *image, const task tasks[SIMD],
                              const float *samples) {
    const STEP step = step_in(image, sizeof(OUTPUT));
    if (are_adjacent(image, tasks, sizeof(OUTPUT))) {
        global uchar *first = sample_at(image, tasks, tasks[0].first);
        for (int i = 0; i < tasks[0].count; i++)
            WIDE_STORE(STORED(WIDE(OUTPUT))(WIDE_LOAD(samples + i * SIMD)),
                       NTH(OUTPUT, first, step, i));
        return;
    }
    FOR_LANES (lane) {
        global uchar *first = sample_at(image, &tasks[lane], tasks[lane].first);
        const int count = tasks[lane].count;
        if (count == CHUNK) {
            FOR_SAMPLES (i) {
                *NTH(OUTPUT, first, step, i) = STORED(OUTPUT)(samples[i * SIMD + lane]);
            }
            continue;
        }
        FOR_SAMPLES (i) {
            if (i < count)
                *NTH(OUTPUT, first, step, i) = STORED(OUTPUT)(samples[i * SIMD + lane]);
        }
    }
}

IMCL_INLINE local float *own_stage(local float *stage) {
    return stage + get_local_id(0) * STAGE_EACH;
}

// Turns the samples that an item moves into those of its chunk or, with `is_back`, the reverse.
IMCL_INLINE void sort_out(local float *stage, float *samples, bool is_back) {
#if IS_STAGED
    local float *own = own_stage(stage), *team = stage + own_team() * CHUNKS * STAGE_EACH;
// The gaps are counted in two parts, so that the compiler folds the first.
#define GAPS(i) ((i)*CHUNKS / CHUNK + (own_chunk() + (i)*CHUNKS % CHUNK) / CHUNK)
#define MOVED(i) team[own_chunk() + (i)*CHUNKS + GAPS(i)]
    FOR_SAMPLES (i) {
        *(is_back ? &own[i] : &MOVED(i)) = samples[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_SAMPLES (i) {
        samples[i] = is_back ? MOVED(i) : own[i];
    }
#endif
}

#endif
