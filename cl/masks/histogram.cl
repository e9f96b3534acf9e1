// The range and the histogram of the ranks from `lowest` to `highest`, of up to 32 bits. With
// HAS_MASK, only of the voxels that are not zero there. Each group has `rounds` times GROUP blocks.
#include "imcl/common/block.cl"
#include "imcl/common/loops.cl"
#include "imcl/common/rank.cl"

DEFINE_BLOCK_READER(read_values, VALUE, uint)
DEFINE_BLOCK_READER(read_marks, uchar, uint)

#define SOURCE IMCL_IMAGE(input), IMCL_IMAGE(marked), uint rounds, uint lowest, uint highest

// Gives a bit for each voxel that counts.
IMCL_INLINE uint read_counted(const imcl_image *values, const imcl_image *mask, INDEX block,
                              uint lowest, uint highest, uint ranks[BLOCK]) {
    const uint3 origin = flat_block_origin(values, block);
    if (origin.z >= values->size[2])
        return 0;
    uint counted = ~0u >> (32 - min(size_of(values).x - origin.x, (uint)BLOCK));
    if (HAS_MASK) {
        uint marks[BLOCK];
        read_marks(mask, origin, marks);
        PART(uint) marked = 0;
        FOR_PARTS (i)
            marked |= PART_AT(uint, marks + i) != 0 ? PART_BITS << i : 0;
        if (!(counted = FOLD_PART(EITHER, marked)))
            return 0;
    }
    read_values(values, origin, ranks);
    PART(uint) within = 0;
    FOR_PARTS (i) {
        const PART(uint) rank = PART_AT(uint, ranks + i) = RANK_OF(PART_AT(uint, ranks + i));
        within |= rank - lowest <= highest - lowest ? PART_BITS << i : 0;
    }
    return counted & FOLD_PART(EITHER, within);
}

IMCL_INLINE INDEX own_block(uint rounds, uint round) {
    return (get_group_id(0) * rounds + round) * GROUP + get_local_id(0);
}

// `range` gets the lowest rank with its bits flipped, and the highest.
GROUP_KERNEL find_range(SOURCE, global uint *range) {
    local uint shared[2];
    const imcl_image values = IMCL_OPEN(input), mask = IMCL_OPEN(marked);
    if (get_local_id(0) == 0)
        shared[0] = shared[1] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    PART(uint) least_flipped = 0, most = 0;
    for (uint round = 0; round < rounds; round++) {
        uint ranks[BLOCK] = {0};
        const uint counted =
            read_counted(&values, &mask, own_block(rounds, round), lowest, highest, ranks);
        FOR_PARTS (i) {
            const PART(uint) rank = PART_AT(uint, ranks + i);
            least_flipped = max(least_flipped, (PART_BITS << i & counted) != 0 ? ~rank : 0);
            most = max(most, (PART_BITS << i & counted) != 0 ? rank : 0);
        }
    }
    atomic_max(&shared[0], FOLD_PART(max, least_flipped));
    atomic_max(&shared[1], FOLD_PART(max, most));
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        atomic_max(&range[0], shared[0]);
        atomic_max(&range[1], shared[1]);
    }
}

// The first LOCAL_BINS bins are counted in the group.
IMCL_INLINE void add_to_bin(local uint *shared, global uint *counts, uint bin, uint count) {
    if (bin >= LOCAL_BINS)
        atomic_add(&counts[bin], count);
    else if (GROUP == 1)
        shared[bin] += count;
    else
        atomic_add(&shared[bin], count);
}

IMCL_INLINE float float_of_rank(uint rank) {
    return as_float(rank & SIGN ? rank ^ SIGN : ~rank);
}

// A bin has 2^shift ranks or, if `scale` is not 0, an equal share of the floats' values. These are
// halved, so that their difference cannot overflow.
GROUP_KERNEL count_bins(SOURCE, uint shift, float half_least, float scale, uint bins,
                        global uint *counts) {
    local uint shared[LOCAL_BINS];
    const imcl_image values = IMCL_OPEN(input), mask = IMCL_OPEN(marked);
    for (uint bin = get_local_id(0); bin < min(bins, (uint)LOCAL_BINS); bin += GROUP)
        shared[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    // Equal voxels in a row, as in a background, cost one atomic. An item by itself needs none, and
    // PoCL 7 would add its last run twice.
    uint last = 0, run = 0;
    for (uint round = 0; round < rounds; round++) {
        uint ranks[BLOCK] = {0};
        const uint counted =
            read_counted(&values, &mask, own_block(rounds, round), lowest, highest, ranks);
        FOR_VOXELS (i) {
            uint bin = (ranks[i] - lowest) >> shift;
            if (VALUE_IS_FLOAT && scale != 0)
                bin = fmin(fmax((float_of_rank(ranks[i]) * 0.5f - half_least) * scale, 0),
                           bins - 1.0f);
            if (GROUP == 1) {
                if (counted >> i & 1)
                    add_to_bin(shared, counts, bin, 1);
                continue;
            }
            bin = counted >> i & 1 ? bin : last;
            if (bin != last)
                add_to_bin(shared, counts, last, run);
            run = (bin == last ? run : 0) + (counted >> i & 1);
            last = bin;
        }
    }
    if (GROUP > 1)
        add_to_bin(shared, counts, last, run);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = get_local_id(0); bin < min(bins, (uint)LOCAL_BINS); bin += GROUP)
        if (shared[bin])
            atomic_add(&counts[bin], shared[bin]);
}
