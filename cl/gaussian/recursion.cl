// Deriche's filter is two damped oscillators, run forwards and backwards along a line.
//
// Each is kept as a mean that follows the samples, and the speed at which it does. A large sigma
// then only makes `pull` small, where the usual coefficients would cancel in float.
#ifndef IMCL_GAUSSIAN_RECURSION_CL
#define IMCL_GAUSSIAN_RECURSION_CL

#include "imcl/common/simd.cl"

#define POLES 2
#define FOR_POLES(pole) _Pragma("unroll") for (int pole = 0; pole < POLES; pole++)

typedef WIDE(float) real;

typedef struct {
    real mean[POLES], speed[POLES];
} state;

typedef struct {
    state forward, backward;
} states;

// These three are those of src/ops/gaussian/filter.h.
typedef struct {
    float keep[POLES], pull[POLES];
    float of_mean[2][POLES], of_speed[2][POLES], of_sample; // forwards, then backwards
    float shrink, grow, of_reference;
} filter;

// The matrix by which many samples of 0 multiply a state.
typedef struct {
    float matrix[POLES][4];
} leap;

// Leaps over 1, 2, 4 and so on chunks.
typedef struct {
    leap rungs[8];
} ladder;

IMCL_INLINE void take_sample(state *now, const filter *by, real sample) {
    FOR_POLES (j) {
        now->speed[j] = by->keep[j] * now->speed[j] + (sample - now->mean[j]);
        now->mean[j] += by->pull[j] * now->speed[j];
    }
}

// Adds what the samples taken so far give to the next one.
IMCL_INLINE real add_tail(real sum, const state *now, const filter *by, bool is_backward) {
    FOR_POLES (j) {
        sum += by->of_mean[is_backward][j] * now->mean[j];
        sum += by->of_speed[is_backward][j] * now->speed[j];
    }
    return sum;
}

// The state after endless samples of one value.
IMCL_INLINE state settled(real value) {
    return (state){{value, value}, {0, 0}};
}

// The state at the end of a stretch, from that at its start and from what its samples give alone.
IMCL_INLINE state leap_over(const leap *by, state start, state alone) {
    FOR_POLES (j) {
        const real mean = start.mean[j], speed = start.speed[j];
        alone.mean[j] += by->matrix[j][0] * mean;
        alone.mean[j] += by->matrix[j][1] * speed;
        alone.speed[j] += by->matrix[j][2] * mean;
        alone.speed[j] += by->matrix[j][3] * speed;
    }
    return alone;
}

#endif
