// Moving the samples of an item that has SIMD chunks, as on a CPU. They go as whole vectors where
// the chunks lie side by side, and otherwise in squares of four lanes by four samples.
#ifndef IMCL_GAUSSIAN_MOVE_WIDE_CL
#define IMCL_GAUSSIAN_MOVE_WIDE_CL

#include "imcl/common/convert.cl"
#include "imcl/common/loops.cl"
#include "imcl/common/memory.cl"
#include "imcl/gaussian/lines.cl"

#define FOR_SAMPLES(i, chunk) for (int i = 0; i < (chunk); i++)
// Those within `near`, a multiple of 4, of either end or of the last.
#define FOR_STEPS_AT_ENDS(i, chunk, near, step)                                                    \
    for (int i = 0; i < (chunk);                                                                   \
         i = i + (step) == (near) ? max(near, (chunk) - (near)) : i + (step))
#define FOR_ENDS(i, chunk, near) FOR_STEPS_AT_ENDS (i, chunk, near, 1)
#define FOR_LAST(i, chunk, near) for (int i = (chunk) - (near); i < (chunk); i++)

IMCL_INLINE bool are_side_by_side(const task tasks[SIMD]) {
    return !IS_ALONG && tasks[SIMD - 1].is_real && tasks[SIMD - 1].block == tasks->block;
}

// They may go on into the next row, if that follows without a gap.
IMCL_INLINE bool are_adjacent(const imcl_image *image, const task tasks[SIMD], int bytes) {
    const uint3 first = tasks->place, last = tasks[SIMD - 1].place;
    const bool has_no_gap = stride_along(image, MIDDLE) == size_along(image, FAST) * bytes;
    return are_side_by_side(tasks) && stride_along(image, FAST) == bytes && last.z == first.z &&
           (last.y == first.y || has_no_gap);
}

IMCL_INLINE void find_firsts(const imcl_image *image, const task tasks[SIMD],
                             global uchar *firsts[SIMD]) {
    FOR_LANES (lane) {
        firsts[lane] = sample_at(image, tasks + lane, tasks[lane].first);
    }
}

// Where the samples of this group or a later one are likely to lie. A CPU does not foresee so many
// rows, and could fetch them while it computes.
typedef struct {
    global const uchar *first;
    long step;
} forecast;

#define FORECAST(image, tasks, chunk, type, groups_ahead)                                          \
    (IS_ALONG ? (forecast){sample_at(image, tasks, (tasks)->first) +                               \
                               (groups_ahead) * (chunk)*SIMD * sizeof(type),                       \
                           SIMD * sizeof(type)}                                                    \
              : (forecast){sample_at(image, tasks, (tasks)->first) +                               \
                               ((groups_ahead)*SIMD + SIMD - 1) * sizeof(type),                    \
                           (image)->stride[ALONG]})
#define FETCH_AHEAD(coming, i) PREFETCH((coming).first + (i) * (coming).step)

IMCL_INLINE void transpose(float4 square[4]) {
    const float4 a = square[0], b = square[1], c = square[2], d = square[3];
    const float4 low = {a.x, b.x, a.y, b.y}, high = {a.z, b.z, a.w, b.w};
    const float4 next_low = {c.x, d.x, c.y, d.y}, next_high = {c.z, d.z, c.w, d.w};
    square[0] = (float4)(low.lo, next_low.lo);
    square[1] = (float4)(low.hi, next_low.hi);
    square[2] = (float4)(high.lo, next_high.lo);
    square[3] = (float4)(high.hi, next_high.hi);
}

#define QUAD_OF(samples, i, lane) ((float4 *)((samples) + (i)))[(lane) / 4]

// Past the line's end the samples are `ends`.
#define DEFINE_SAMPLE_READER(name, type)                                                           \
    IMCL_INLINE float4 name##_quad(global uchar *first, STEP step, int i, int count, float end) {  \
        if (IS_DENSE && i + 4 <= count)                                                            \
            return convert_float4(                                                                 \
                UNALIGNED(global, IMCL_JOIN(type, 4), NTH(type, first, step, i)));                 \
        if (i + 4 <= count)                                                                        \
            return (float4)(*NTH(type, first, step, i), *NTH(type, first, step, i + 1),            \
                            *NTH(type, first, step, i + 2), *NTH(type, first, step, i + 3));       \
        float4 quad;                                                                               \
        UNROLLED (k, 4)                                                                            \
            ((float *)&quad)[k] = i + k < count ? *NTH(type, first, step, i + k) : end;            \
        return quad;                                                                               \
    }                                                                                              \
    IMCL_INLINE void name(const imcl_image *image, const task tasks[SIMD], const float *ends,      \
                          int chunk, int near, real *samples) {                                    \
        const STEP step = step_in(image, sizeof(type));                                            \
        if (are_adjacent(image, tasks, sizeof(type))) {                                            \
            global uchar *first = sample_at(image, tasks, tasks->first);                           \
            FOR_ENDS (i, chunk, near)                                                              \
                samples[i] = i < tasks->count                                                      \
                                 ? WIDE(convert_float)(                                            \
                                       UNALIGNED(global, WIDE(type), NTH(type, first, step, i)))   \
                                 : WIDE_LOAD(ends);                                                \
            return;                                                                                \
        }                                                                                          \
        global uchar *firsts[SIMD];                                                                \
        find_firsts(image, tasks, firsts);                                                         \
        if (are_side_by_side(tasks)) {                                                             \
            FOR_ENDS (i, chunk, near) {                                                            \
                real own = WIDE_LOAD(ends);                                                        \
                if (i < tasks->count)                                                              \
                    UNROLLED (lane, SIMD)                                                          \
                        ((float *)&own)[lane] = *NTH(type, firsts[lane], step, i);                 \
                samples[i] = own;                                                                  \
            }                                                                                      \
            return;                                                                                \
        }                                                                                          \
        for (int lane = 0; lane < SIMD; lane += 4) {                                               \
            const task *own = tasks + lane;                                                        \
            FOR_STEPS_AT_ENDS (i, chunk, near, 4) {                                                \
                float4 square[4];                                                                  \
                UNROLLED (k, 4)                                                                    \
                    square[k] =                                                                    \
                        name##_quad(firsts[lane + k], step, i, own[k].count, ends[lane + k]);      \
                transpose(square);                                                                 \
                UNROLLED (k, 4)                                                                    \
                    QUAD_OF(samples, i + k, lane) = square[k];                                     \
            }                                                                                      \
        }                                                                                          \
    }

// A CPU's own saturating conversions go value by value.
#define TO_OUTPUT(count, values)                                                                   \
    (sizeof(OUTPUT) <= 2                                                                           \
         ? IMCL_JOIN(convert_, IMCL_JOIN(OUTPUT, count))(                                          \
               IMCL_JOIN(as_int, count)(IMCL_NARROWED(OUTPUT, values)) - as_int(0x1.8p23f))        \
         : STORED(IMCL_JOIN(OUTPUT, count))(values))

IMCL_INLINE void write_quad(global uchar *first, STEP step, int i, int count, float4 values) {
    typedef IMCL_JOIN(OUTPUT, 4) output_quad;
    const output_quad quad = TO_OUTPUT(4, values);
    if (IS_DENSE && i + 4 <= count) {
        UNALIGNED(global, output_quad, NTH(OUTPUT, first, step, i)) = quad;
        return;
    }
    UNROLLED (k, 4)
        if (i + k < count)
            *NTH(OUTPUT, first, step, i + k) = ((const OUTPUT *)&quad)[k];
}

IMCL_INLINE void write_output(const imcl_image *image, const task tasks[SIMD], int chunk,
                              real *samples) {
    const STEP step = step_in(image, sizeof(OUTPUT));
    if (are_adjacent(image, tasks, sizeof(OUTPUT))) {
        global uchar *first = sample_at(image, tasks, tasks->first);
        for (int i = 0, count = tasks->count; i < count; i++)
            UNALIGNED(global, WIDE(OUTPUT), NTH(OUTPUT, first, step, i)) =
                TO_OUTPUT(SIMD, samples[i]);
        return;
    }
    global uchar *firsts[SIMD];
    find_firsts(image, tasks, firsts);
    if (are_side_by_side(tasks)) {
        for (int i = 0, count = tasks->count; i < count; i++) {
            const WIDE(OUTPUT) own = TO_OUTPUT(SIMD, samples[i]);
            UNROLLED (lane, SIMD)
                *NTH(OUTPUT, firsts[lane], step, i) = ((const OUTPUT *)&own)[lane];
        }
        return;
    }
    for (int lane = 0; lane < SIMD; lane += 4) {
        int counts[4];
        UNROLLED (k, 4)
            counts[k] = tasks[lane + k].count;
        for (int i = 0; i < chunk; i += 4) {
            float4 square[4];
            UNROLLED (k, 4)
                square[k] = QUAD_OF(samples, i + k, lane);
            transpose(square);
            UNROLLED (k, 4)
                write_quad(firsts[lane + k], step, i, counts[k], square[k]);
        }
    }
}

// An item that is a team by itself has its chunks in order.
IMCL_INLINE void sort_out(local real *stage, real *samples, bool is_back) {
}

#endif
