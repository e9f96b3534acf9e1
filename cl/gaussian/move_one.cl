// Moving the samples of an item that has one chunk, as on a GPU. move_wide.cl has the same names.
#ifndef IMCL_GAUSSIAN_MOVE_ONE_CL
#define IMCL_GAUSSIAN_MOVE_ONE_CL

#include "imcl/gaussian/lines.cl"

// The samples are in registers, so none can be skipped.
#define FOR_SAMPLES(i, chunk) _Pragma("unroll") for (int i = 0; i < CHUNK; i++)
#define FOR_ENDS(i, chunk, near) FOR_SAMPLES (i, chunk)
#define FOR_LAST(i, chunk, near) FOR_SAMPLES (i, chunk)

// Other groups run while this one waits.
typedef int forecast;
#define FORECAST(image, tasks, chunk, type, groups_ahead) 0
#define FETCH_AHEAD(coming, i)

// Past the line's end the samples are `ends`.
#define DEFINE_SAMPLE_READER(name, type)                                                           \
    IMCL_INLINE void name(const imcl_image *image, const task *own, const float *ends, int chunk,  \
                          int near, float *samples) {                                              \
        const STEP step = step_in(image, sizeof(type));                                            \
        global uchar *first = sample_at(image, own, own->first);                                   \
        if (own->count == CHUNK) {                                                                 \
            FOR_SAMPLES (i, CHUNK) {                                                               \
                samples[i] = *NTH(type, first, step, i);                                           \
            }                                                                                      \
            return;                                                                                \
        }                                                                                          \
        FOR_SAMPLES (i, CHUNK) {                                                                   \
            samples[i] = i < own->count ? *NTH(type, first, step, i) : *ends;                      \
        }                                                                                          \
    }

IMCL_INLINE void write_output(const imcl_image *image, const task *own, int chunk,
                              const float *samples) {
    const STEP step = step_in(image, sizeof(OUTPUT));
    global uchar *first = sample_at(image, own, own->first);
    if (own->count == CHUNK) {
        FOR_SAMPLES (i, CHUNK) {
            *NTH(OUTPUT, first, step, i) = STORED(OUTPUT)(samples[i]);
        }
        return;
    }
    FOR_SAMPLES (i, CHUNK) {
        if (i < own->count)
            *NTH(OUTPUT, first, step, i) = STORED(OUTPUT)(samples[i]);
    }
}

// Turns the samples that an item moves into those of its chunk or, with `is_back`, the reverse.
IMCL_INLINE void sort_out(local float *stage, float *samples, bool is_back) {
#if IS_STAGED
    local float *own = own_stage(stage), *team = stage + own_team() * CHUNKS * STAGE_EACH;
// The gaps are counted in two parts, so that the compiler folds the first.
#define GAPS(i) ((i)*CHUNKS / CHUNK + (own_chunk() + (i)*CHUNKS % CHUNK) / CHUNK)
#define MOVED(i) team[own_chunk() + (i)*CHUNKS + GAPS(i)]
    FOR_SAMPLES (i, CHUNK) {
        *(is_back ? &own[i] : &MOVED(i)) = samples[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_SAMPLES (i, CHUNK) {
        samples[i] = is_back ? MOVED(i) : own[i];
    }
#endif
}

#endif
