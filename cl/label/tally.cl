// Prefix sums of the chunks' roots, with no launch of their own. The chunks are the leaves of a
// tree of LEVELS levels. Each chunk adds its count to the later siblings of itself and of its
// ancestors, so the count before a chunk is the sum along its path. Entry 0 gets the total.
#ifndef IMCL_LABEL_TALLY_CL
#define IMCL_LABEL_TALLY_CL

#include "imcl/label/runs.cl"

#define SIBLINGS (1 << SIBLING_BITS)

// The top level comes first, and only the last one is cut short.
IMCL_INLINE uint tally_entry(uint chunk, int level) {
    uint start = SIBLINGS;
    for (int above = 1; above <= level; above++)
        start += 1 << above * SIBLING_BITS;
    return start + (chunk >> (LEVELS - 1 - level) * SIBLING_BITS);
}

IMCL_INLINE void clear_tally(global uint *tally, word_grid grid) {
    const uint end = tally_entry((grid.words - 1) / CHUNK, LEVELS - 1) + 1;
    for (uint i = get_global_id(0); i < end; i += get_global_size(0))
        tally[i] = 0;
}

// The whole group calls it.
IMCL_INLINE void add_to_tally(global uint *tally, uint chunk, uint count) {
    if (count == 0)
        return;
    if (get_local_id(0) == 0)
        atomic_add(tally, count);
#pragma unroll
    for (int level = 0; level < LEVELS; level++) {
        const uint own = tally_entry(chunk, level);
        const uint last = min(own | (SIBLINGS - 1), tally_entry(get_num_groups(0) - 1, level));
        for (uint later = own + 1 + get_local_id(0); later <= last; later += GROUP)
            atomic_add(&tally[later], count);
    }
}

IMCL_INLINE uint count_before(global const uint *tally, uint chunk) {
    uint sum = 0;
#pragma unroll
    for (int level = 0; level < LEVELS; level++)
        sum += tally[tally_entry(chunk, level)];
    return sum;
}

#endif
