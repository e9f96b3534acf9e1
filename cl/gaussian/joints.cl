// Turns what each block adds to the state at a joint into the whole state there: a scan along each
// line, in both directions. A team has a line, and each of its items a run of `each` joints.
#include "imcl/gaussian/team.cl"

#define BATCH 8

// `block` lacks the identity: with a huge sigma that would round its effect away.
// `first` counts in the direction of travel. With `stores`, it replaces the joints' states.
IMCL_INLINE state run_over(global float4 *joints, long step, uint first, uint end,
                           const leap *block, state now, bool stores) {
    for (; first < end; first += BATCH) {
        float4 added[BATCH]; // loaded together, since the stores would keep them apart
#pragma unroll
        for (uint i = 0; i < BATCH; i++)
            added[i] = joints[min(first + i, end - 1) * step];
#pragma unroll
        for (uint i = 0; i < BATCH; i++) {
            if (first + i >= end)
                break;
            const state change = leap_over(block, now, unpack_state(added[i]));
            now = unpack_state(pack_state(now) + pack_state(change));
            if (stores)
                joints[(first + i) * step] = pack_state(now);
        }
    }
    return now;
}

kernel void carry_joints(global float4 *joints, uint lines, uint count, uint each, uint reach,
                         leap block, ladder leaps) {
    local float4 space[CARRY_SPACE];
    const size_t line = get_group_id(0) * LINES + own_team();
    global float4 *forward = joints + line, *backward = forward + (2 * (size_t)count - 1) * lines;
    const uint ahead = own_chunk() * each, behind = (CHUNKS - 1 - own_chunk()) * each;
    const uint end = line < lines ? count : 0;
    const uint ahead_end = min(ahead + each, end), behind_end = min(behind + each, end);

    states now = {0};
    if (CHUNKS > 1) {
        const uint unfelt = each - reach; // at the end of a run
        const states alone = {
            run_over(forward, lines, ahead + unfelt, ahead_end, &block, now.forward, false),
            run_over(backward, -(long)lines, behind + unfelt, behind_end, &block, now.backward,
                     false)};
        now = carry_in_team(space, &leaps, alone, now);
    }
    run_over(forward, lines, ahead, ahead_end, &block, now.forward, true);
    run_over(backward, -(long)lines, behind, behind_end, &block, now.backward, true);
}
