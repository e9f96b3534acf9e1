// Filters along one axis, in one read and one write if a line is one block.
//
// An item runs the recursions over its chunk from rest. Its team turns those results into the
// states that truly enter each chunk, and it runs them again. A line's first value, its reference,
// is taken off every sample, so that the line starts at rest and a constant one stays exact.
//
// Lines of several blocks need the states that cross each joint between two. sum_blocks gives what
// each block adds to them, and joints.cl carries that along the line.
#include "imcl/common/loops.cl"
#include "imcl/common/mailbox.cl"
#if SIMD == 1
#include "imcl/gaussian/move_one.cl"
#else
#include "imcl/gaussian/move_wide.cl"
#endif

DEFINE_SAMPLE_READER(read_input, INPUT)
DEFINE_SAMPLE_READER(read_floats, float)

// What happens to `partial`, the image of the terms so far: imcl_gaussian_join in pass.h.
enum { JOIN_NONE, JOIN_ADD, JOIN_HYPOT };

// The forward states of all joints come first.
IMCL_INLINE size_t joint_at(line_cut cut, const task *own, bool is_backward, uint joint) {
    return ((size_t)is_backward * (cut.blocks - 1) + joint) * cut.lines + own->line;
}

IMCL_INLINE void set_lane(state *now, int lane, float4 packed) {
    FOR_POLES (j) {
        ((float *)&now->mean[j])[lane] = j ? packed.y : packed.x;
        ((float *)&now->speed[j])[lane] = j ? packed.w : packed.z;
    }
}

IMCL_INLINE float4 get_lane(const state *now, int lane) {
    return (float4)(((const float *)&now->mean[0])[lane], ((const float *)&now->mean[1])[lane],
                    ((const float *)&now->speed[0])[lane], ((const float *)&now->speed[1])[lane]);
}

IMCL_INLINE float input_at(const imcl_image *image, const task *own, uint index) {
    return own->is_real ? *(global const INPUT *)sample_at(image, own, index) : 0;
}

// Leaves the item's chunk in `samples`, less the references and shrunk so that no state overflows.
// Only those within `near` of its ends are needed. It returns the states that enter the block if
// its neighbours are at rest.
IMCL_INLINE states load_chunk(local real *stage, const imcl_image *image, line_cut cut,
                              const task tasks[SIMD], const filter *by, const float *references,
                              int near, real *samples) {
    const int chunk = chunk_of(cut);
    float ends[SIMD];
    FOR_LANES (lane) {
        const bool is_last = tasks[lane].block == cut.blocks - 1;
        ends[lane] = is_last ? input_at(image, &tasks[lane], cut.length - 1) : references[lane];
    }
    read_input(image, tasks, ends, chunk, near, samples);
    sort_out(stage, samples, false);
    const real offset = -by->shrink * WIDE_LOAD(references);
    FOR_ENDS (i, chunk, near) {
        samples[i] = by->shrink * samples[i] + offset;
    }
    return (states){settled(0), settled(by->shrink * WIDE_LOAD(ends) + offset)};
}

IMCL_INLINE states run_from_rest(const filter *by, forecast coming, int chunk, int near,
                                 const real *samples) {
    states now = {0};
    FOR_LAST (i, chunk, near) {
        FETCH_AHEAD(coming, i);
        take_sample(&now.forward, by, samples[i]);
        take_sample(&now.backward, by, samples[chunk - 1 - i]);
    }
    return now;
}

ROOMY kernel LANES_HINT void sum_blocks(IMCL_IMAGE(input), line_cut cut, filter by, ladder leaps,
                                        global float4 *joints, global float *line_references,
                                        uint reach) {
    local real stage[IS_STAGED ? GROUP * STAGE_EACH : 1];
    local float4 space[CARRY_SPACE];
    const imcl_image image = IMCL_OPEN(input);
    task tasks[SIMD];
    float references[SIMD];
    real samples[CHUNK];
    // Backwards, since the cache has the end of the pass before, and will have our start.
    find_tasks(&image, cut, get_num_groups(0) - 1 - get_group_id(0), tasks);
    FOR_LANES (lane) {
        references[lane] = input_at(&image, &tasks[lane], 0);
        // The middle of a block has no effect on its joints.
        if (!IS_STAGED && CHUNKS > 1 && first_in_block() >= reach &&
            first_in_block() + CHUNK + reach <= CHUNK * CHUNKS)
            tasks[lane].count = 0;
    }
    const int chunk = chunk_of(cut), near = min(reach + 3 & ~3u, (uint)chunk);
    const states outside = load_chunk(stage, &image, cut, tasks, &by, references, near, samples);
    const states alone =
        run_from_rest(&by, FORECAST(&image, tasks, chunk, INPUT, -1), chunk, near, samples);
    const states entering = carry_in_team(space, &leaps, alone, outside);
    const state forward = leap_over(&leaps.rungs[0], entering.forward, alone.forward);
    const state backward = leap_over(&leaps.rungs[0], entering.backward, alone.backward);
    FOR_LANES (lane) {
        const task *own = &tasks[lane];
        if (own->is_real && own_chunk() == CHUNKS - 1 && own->block < cut.blocks - 1)
            joints[joint_at(cut, own, false, own->block)] = get_lane(&forward, lane);
        if (own->is_real && own_chunk() == 0 && own->block > 0)
            joints[joint_at(cut, own, true, own->block - 1)] = get_lane(&backward, lane);
        // In place, the line's first sample may be gone by the time that a later block starts.
        if (own->is_real && own_chunk() == 0 && own->block == 0)
            line_references[own->line] = references[lane];
    }
}

// Replaces the samples by the results. It returns false if they are not all finite. The second
// sweep reads the copy in `kept`: twice the registers would halve the groups that a GPU runs at
// once.
IMCL_INLINE bool run_from(states now, const filter *by, real reference, const forecast coming[2],
                          local const real *kept, int chunk, real *samples) {
    FOR_SAMPLES (i, chunk) {
        FETCH_AHEAD(coming[0], i);
        const real sample = samples[chunk - 1 - i];
        samples[chunk - 1 - i] = add_tail(by->of_sample * sample, &now.backward, by, true);
        take_sample(&now.backward, by, sample);
    }
    FOR_SAMPLES (i, chunk) {
        FETCH_AHEAD(coming[1], i);
        const real sample = kept[i];
        const real sum = add_tail(samples[i], &now.forward, by, false);
        samples[i] = fma(sum, (real)by->grow, by->of_reference * reference);
        take_sample(&now.forward, by, sample);
    }
    return WIDE_ALL(isfinite(now.forward.mean[0]));
}

// PoCL's hypot() is slow. The ratio of two zeros, or of two infinities, is NaN.
IMCL_INLINE real length_of(real a, real b) {
    if (SIMD == 1)
        return hypot(a, b);
    const real longer = max(fabs(a), fabs(b)), ratio = min(fabs(a), fabs(b)) / longer;
    return ratio == ratio ? longer * sqrt(1 + ratio * ratio) : longer;
}

IMCL_INLINE void join_partial(const imcl_image *partial, const task tasks[SIMD], int chunk,
                              real *samples) {
    const float zeros[SIMD] = {0};
    real terms[CHUNK];
    read_floats(partial, tasks, zeros, chunk, chunk, terms);
    FOR_SAMPLES (i, chunk) {
        const real own = samples[i], other = terms[i];
        samples[i] = JOIN == JOIN_ADD ? own + other : length_of(own, other);
    }
}

ROOMY kernel LANES_HINT void filter_blocks(IMCL_IMAGE(input), line_cut cut, filter by, ladder leaps,
                                           global const float4 *joints,
                                           global const float *line_references, IMCL_IMAGE(partial),
                                           IMCL_IMAGE(output), global uint *mailbox) {
    local real stage[GROUP * STAGE_EACH];
    local float4 space[CARRY_SPACE];
    const imcl_image image = IMCL_OPEN(input), terms = IMCL_OPEN(partial), to = IMCL_OPEN(output);
    task tasks[SIMD];
    float references[SIMD];
    real samples[CHUNK];
    find_tasks(&image, cut, get_group_id(0), tasks);
    FOR_LANES (lane) {
        references[lane] =
            joints ? line_references[tasks[lane].line] : input_at(&image, &tasks[lane], 0);
    }
    const int chunk = chunk_of(cut);
    states outside = load_chunk(stage, &image, cut, tasks, &by, references, chunk, samples);
    FOR_SAMPLES (i, chunk) {
        own_stage(stage)[i] = samples[i];
    }
    FOR_LANES (lane) {
        const task *own = &tasks[lane];
        if (own_chunk() == 0 && own->block > 0)
            set_lane(&outside.forward, lane, joints[joint_at(cut, own, false, own->block - 1)]);
        if (own_chunk() == CHUNKS - 1 && own->block < cut.blocks - 1)
            set_lane(&outside.backward, lane, joints[joint_at(cut, own, true, own->block)]);
    }
    const forecast coming[2] = {FORECAST(&to, tasks, chunk, OUTPUT, 0),
                                FORECAST(&image, tasks, chunk, INPUT, 1)};
    const states entering =
        CHUNKS > 1 ? carry_in_team(space, &leaps,
                                   run_from_rest(&by, coming[1], chunk, chunk, samples), outside)
                   : outside;
    if (!run_from(entering, &by, WIDE_LOAD(references), coming, own_stage(stage), chunk, samples) &&
        mailbox && own_chunk() == CHUNKS - 1)
        mailbox[MAIL_FAULT] = 1;
    sort_out(stage, samples, true);
    if (JOIN != JOIN_NONE)
        join_partial(&terms, tasks, chunk, samples);
    if (IS_MAGNITUDE)
        FOR_SAMPLES (i, chunk) {
            samples[i] = fabs(samples[i]);
        }
    write_output(&to, tasks, chunk, samples);
}
