// A team of CHUNKS items has a stretch of one line, a chunk each, and a group has LINES teams.
// IS_ALONG puts a team's items side by side; otherwise the teams are.
#ifndef IMCL_GAUSSIAN_TEAM_CL
#define IMCL_GAUSSIAN_TEAM_CL

#include "imcl/gaussian/recursion.cl"

#define GROUP (LINES * CHUNKS)
#define TO_NEXT_CHUNK (IS_ALONG ? 1 : LINES)
// The float4s that a group needs to carry states.
#define CARRY_SPACE (CHUNKS > 1 ? 2 * GROUP : 1)

IMCL_INLINE uint own_chunk(void) {
    return (uint)get_local_id(0) / TO_NEXT_CHUNK % CHUNKS;
}

IMCL_INLINE uint own_team(void) {
    return IS_ALONG ? (uint)get_local_id(0) / CHUNKS : (uint)get_local_id(0) % LINES;
}

#if SIMD == 1
IMCL_INLINE float4 pack_state(state now) {
    return (float4)(now.mean[0], now.mean[1], now.speed[0], now.speed[1]);
}

IMCL_INLINE state unpack_state(float4 packed) {
    return (state){{packed.x, packed.y}, {packed.z, packed.w}};
}
#endif

#if CHUNKS == 1
IMCL_INLINE states carry_in_team(local float4 *space, const ladder *leaps, states alone,
                                 states outside) {
    return outside;
}
#else
// The forward state of the item `distance` chunks before, and the backward one of the item after.
IMCL_INLINE states exchange(local float4 *space, states own, uint distance, states past_ends) {
    const uint item = get_local_id(0), apart = distance * TO_NEXT_CHUNK;
    space[item] = pack_state(own.forward);
    space[GROUP + item] = pack_state(own.backward);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (own_chunk() >= distance)
        past_ends.forward = unpack_state(space[item - apart]);
    if (own_chunk() + distance < CHUNKS)
        past_ends.backward = unpack_state(space[GROUP + item + apart]);
    barrier(CLK_LOCAL_MEM_FENCE);
    return past_ends;
}

// The states that enter each chunk, from those that leave it if none enter, and from those that
// enter the team's stretch.
IMCL_INLINE states carry_in_team(local float4 *space, const ladder *leaps, states alone,
                                 states outside) {
    const states none = {0};
    states entering = exchange(space, alone, 1, outside);
#pragma unroll
    for (int rung = 0; 1 << rung < CHUNKS; rung++) {
        const states far = exchange(space, entering, 1 << rung, none);
        entering.forward = leap_over(&leaps->rungs[rung], far.forward, entering.forward);
        entering.backward = leap_over(&leaps->rungs[rung], far.backward, entering.backward);
    }
    return entering;
}
#endif

#endif
