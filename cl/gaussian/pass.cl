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
#include "imcl/gaussian/lines.cl"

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
// It returns the states that enter the block if its neighbours are at rest.
IMCL_INLINE states load_chunk(local float *stage, const imcl_image *image, line_cut cut,
                              const task tasks[SIMD], const filter *by, const float *references,
                              float *samples) {
    float ends[SIMD];
    FOR_LANES (lane) {
        const bool is_last = tasks[lane].block == cut.blocks - 1;
        ends[lane] = is_last ? input_at(image, &tasks[lane], cut.length - 1) : references[lane];
    }
    read_input(image, tasks, ends, samples);
    sort_out(stage, samples, false);
    const real offset = -by->shrink * WIDE_LOAD(references);
    FOR_SAMPLES (i) {
        WIDE_STORE(by->shrink * WIDE_LOAD(samples + i * SIMD) + offset, samples + i * SIMD);
    }
    return (states){settled(0), settled(by->shrink * WIDE_LOAD(ends) + offset)};
}

IMCL_INLINE states run_from_rest(const filter *by, const float *samples) {
    states now = {0};
    FOR_SAMPLES (i) {
        take_sample(&now.forward, by, WIDE_LOAD(samples + i * SIMD));
        take_sample(&now.backward, by, WIDE_LOAD(samples + (CHUNK - 1 - i) * SIMD));
    }
    return now;
}

ROOMY kernel LANES_HINT void sum_blocks(IMCL_IMAGE(input), line_cut cut, filter by, ladder leaps,
                                        global float4 *joints, global float *line_references,
                                        uint reach) {
    local float stage[IS_STAGED ? GROUP * STAGE_EACH : 1];
    local float4 space[CARRY_SPACE];
    const imcl_image image = IMCL_OPEN(input);
    task tasks[SIMD];
    float references[SIMD], samples[CHUNK * SIMD];
    FOR_LANES (lane) {
        // Backwards, since the cache has the end of the pass before, and will have our start.
        tasks[lane] = find_task(&image, cut, get_num_groups(0) - 1 - get_group_id(0), lane);
        references[lane] = input_at(&image, &tasks[lane], 0);
        // The middle of a block has no effect on its joints.
        if (!IS_STAGED && first_in_block() >= reach && first_in_block() + CHUNK + reach <= BLOCK)
            tasks[lane].count = 0;
    }
    const states outside = load_chunk(stage, &image, cut, tasks, &by, references, samples);
    const states alone = run_from_rest(&by, samples);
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
IMCL_INLINE bool run_from(states now, const filter *by, real reference, local const float *kept,
                          float *samples) {
    FOR_SAMPLES (i) {
        float *own = samples + (CHUNK - 1 - i) * SIMD;
        const real sample = WIDE_LOAD(own);
        WIDE_STORE(add_tail(by->of_sample * sample, &now.backward, by, true), own);
        take_sample(&now.backward, by, sample);
    }
    FOR_SAMPLES (i) {
        const real sample = WIDE_LOAD(kept + i * SIMD);
        const real sum = add_tail(WIDE_LOAD(samples + i * SIMD), &now.forward, by, false);
        WIDE_STORE(fma(sum, (real)by->grow, by->of_reference * reference), samples + i * SIMD);
        take_sample(&now.forward, by, sample);
    }
    return WIDE_ALL(isfinite(now.forward.mean[0]));
}

IMCL_INLINE void join_partial(const imcl_image *partial, const task tasks[SIMD], float *samples) {
    float terms[CHUNK * SIMD], zeros[SIMD] = {0};
    read_floats(partial, tasks, zeros, terms);
    FOR_SAMPLES (i) {
        const real own = WIDE_LOAD(samples + i * SIMD), other = WIDE_LOAD(terms + i * SIMD);
        WIDE_STORE(JOIN == JOIN_ADD ? own + other : hypot(own, other), samples + i * SIMD);
    }
}

ROOMY kernel LANES_HINT void filter_blocks(IMCL_IMAGE(input), line_cut cut, filter by, ladder leaps,
                                           global const float4 *joints,
                                           global const float *line_references, IMCL_IMAGE(partial),
                                           IMCL_IMAGE(output), global uint *mailbox) {
    local float stage[GROUP * STAGE_EACH];
    local float4 space[CARRY_SPACE];
    const imcl_image image = IMCL_OPEN(input), terms = IMCL_OPEN(partial), to = IMCL_OPEN(output);
    task tasks[SIMD];
    float references[SIMD], samples[CHUNK * SIMD];
    FOR_LANES (lane) {
        tasks[lane] = find_task(&image, cut, get_group_id(0), lane);
        references[lane] =
            joints ? line_references[tasks[lane].line] : input_at(&image, &tasks[lane], 0);
    }
    states outside = load_chunk(stage, &image, cut, tasks, &by, references, samples);
    FOR_SAMPLES (i) {
        WIDE_STORE(WIDE_LOAD(samples + i * SIMD), own_stage(stage) + i * SIMD);
    }
    FOR_LANES (lane) {
        const task *own = &tasks[lane];
        if (own_chunk() == 0 && own->block > 0)
            set_lane(&outside.forward, lane, joints[joint_at(cut, own, false, own->block - 1)]);
        if (own_chunk() == CHUNKS - 1 && own->block < cut.blocks - 1)
            set_lane(&outside.backward, lane, joints[joint_at(cut, own, true, own->block)]);
    }
    const states entering =
        CHUNKS > 1 ? carry_in_team(space, &leaps, run_from_rest(&by, samples), outside) : outside;
    if (!run_from(entering, &by, WIDE_LOAD(references), own_stage(stage), samples) && mailbox &&
        own_chunk() == CHUNKS - 1)
        mailbox[MAIL_FAULT] = 1;
    sort_out(stage, samples, true);
    if (JOIN != JOIN_NONE)
        join_partial(&terms, tasks, samples);
    if (IS_MAGNITUDE)
        FOR_SAMPLES (i) {
            WIDE_STORE(fabs(WIDE_LOAD(samples + i * SIMD)), samples + i * SIMD);
        }
    write_output(&to, tasks, samples);
}
