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
                              uint lowest, uint highest, uint bits[BLOCK]) {
    const uint3 origin = flat_block_origin(values, block);
    uint counted = 0, marks[BLOCK];
    if (origin.z >= values->size[2])
        return 0;
    FOR_VOXELS (i) {
        marks[i] = origin.x + i < size_of(values).x;
    }
    if (HAS_MASK)
        read_marks(mask, origin, marks);
    FOR_VOXELS (i) {
        counted |= marks[i] ? 1u << i : 0;
    }
    if (!counted)
        return 0;
    read_values(values, origin, bits);
    FOR_VOXELS (i) {
        counted &= rank_of(bits[i]) - lowest <= highest - lowest ? ~0u : ~(1u << i);
    }
    return counted;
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
    uint2 own = 0;
    for (uint round = 0; round < rounds; round++) {
        uint bits[BLOCK] = {0};
        const uint counted =
            read_counted(&values, &mask, own_block(rounds, round), lowest, highest, bits);
        FOR_VOXELS (i) {
            own = max(own, counted >> i & 1 ? (uint2)(~rank_of(bits[i]), rank_of(bits[i])) : 0);
        }
    }
    atomic_max(&shared[0], own.x);
    atomic_max(&shared[1], own.y);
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
        uint bits[BLOCK] = {0};
        const uint counted =
            read_counted(&values, &mask, own_block(rounds, round), lowest, highest, bits);
        FOR_VOXELS (i) {
            uint bin = (rank_of(bits[i]) - lowest) >> shift;
            if (VALUE_IS_FLOAT && scale != 0)
                bin = fmin(fmax((as_float(bits[i]) * 0.5f - half_least) * scale, 0), bins - 1.0f);
            bin = counted >> i & 1 ? bin : last;
            if (GROUP == 1)
                add_to_bin(shared, counts, bin, counted >> i & 1);
            else if (bin != last)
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
