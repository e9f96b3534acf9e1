// Prefix sums of an array of ELEMENTs, or the list of those that are not zero.
//
// Each group has a part of the array, of `rounds` times GROUP * EACH elements. One kernel sums the
// parts; the other starts from the sums of the parts before its own.
#include "imcl/common/scan.cl"

IMCL_INLINE ulong first_of_round(uint rounds, uint round) {
    return (((ulong)get_group_id(0) * rounds + round) * GROUP + get_local_id(0)) * EACH;
}

// Reads what an item's elements count for, and returns the sum.
IMCL_INLINE uint read_weights(global const ELEMENT *elements, ulong count, ulong first,
                              uint weights[EACH]) {
    typedef IMCL_JOIN(ELEMENT, EACH) vector;
    ELEMENT own[EACH];
    if (first + EACH <= count)
        IMCL_JOIN(vstore, EACH)(*(global const vector *)(elements + first), 0, own);
    else
#pragma unroll
        for (int i = 0; i < EACH; i++)
            own[i] = first + i < count ? elements[first + i] : 0;
    uint sum = 0;
#pragma unroll
    for (int i = 0; i < EACH; i++)
        sum += weights[i] = IS_LIST ? own[i] != 0 : own[i];
    return sum;
}

kernel void sum_parts(global const ELEMENT *elements, ulong count, uint rounds,
                      global uint *parts) {
    local uint space[SCAN_SPACE];
    uint weights[EACH], sum = 0, total;
    for (uint round = 0; round < rounds; round++)
        sum += read_weights(elements, count, first_of_round(rounds, round), weights);
    group_scan(space, sum, &total);
    if (get_local_id(0) == 0)
        parts[get_group_id(0)] = total;
}

IMCL_INLINE void write_results(global uint *results, ulong count, ulong first,
                               const uint weights[EACH], uint before) {
#pragma unroll
    for (int i = 0; i < EACH; before += weights[i++]) {
        if (IS_LIST && weights[i])
            results[before] = first + i;
        if (!IS_LIST && first + i < count)
            results[first + i] = before;
    }
}

// `results` may be `elements`, unless it is a list.
kernel void scan_parts(global const ELEMENT *elements, ulong count, uint rounds,
                       global const uint *parts, global uint *results, global uint *total) {
    local uint space[SCAN_SPACE];
    uint earlier = 0, so_far;
    for (uint part = get_local_id(0); part < get_group_id(0); part += GROUP)
        earlier += parts[part];
    group_scan(space, earlier, &so_far);

    const bool is_needed = results || get_group_id(0) == get_num_groups(0) - 1;
    for (uint round = 0; round < (is_needed ? rounds : 0); round++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        const ulong first = first_of_round(rounds, round);
        uint weights[EACH], in_round;
        const uint own = read_weights(elements, count, first, weights);
        const uint before = so_far + group_scan(space, own, &in_round);
        so_far += in_round;
        if (results && (own || !IS_LIST))
            write_results(results, count, first, weights, before);
    }
    if (total && get_global_id(0) == get_global_size(0) - 1)
        *total = so_far;
}
