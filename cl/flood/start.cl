// From the relief, the mask and the seeds to a flood's field.
#include "imcl/common/block.cl"
#include "imcl/common/pack.cl"
#include "imcl/common/rank.cl"
#include "imcl/flood/field.cl"

DEFINE_BLOCK_READER(read_relief, VALUE, uint)
DEFINE_BLOCK_READER(read_mask, PIXEL, PIXEL)
DEFINE_BLOCK_READER(read_seeds, SEED, SEED)

IMCL_INLINE uint height_of(uint bits, uint flip) {
    return rank_of(VALUE_IS_FLOAT && bits == SIGN ? 0 : bits) ^ flip;
}

// Without seeds, water starts at every voxel, `depth` over it: a float's bits, or else a count.
IMCL_INLINE uint raised(uint bits, uint flip, uint depth) {
    const uint height = height_of(bits, flip);
    if (!VALUE_IS_FLOAT || depth == 0)
        return add_sat(height, depth);
    return max(height, height_of(as_uint(as_float(bits) + as_float(depth ^ (flip & SIGN))), flip));
}

// `heights` is absent if the levels are final already.
kernel void start_flood(IMCL_IMAGE(input), IMCL_IMAGE(marked), IMCL_IMAGE(seeded), uint flip,
                        uint depth, IMCL_IMAGE(heights), IMCL_IMAGE(levels), IMCL_IMAGE(steps)) {
    const imcl_image relief = IMCL_OPEN(input), mask = IMCL_OPEN(marked), seeds = IMCL_OPEN(seeded);
    const uint3 origin = flat_block_origin(&relief, get_global_id(0));
    if (origin.z >= relief.size[2])
        return;
    uint bits[BLOCK], own_heights[BLOCK], own_levels[BLOCK], own_steps[BLOCK];
    PIXEL marks[BLOCK];
    SEED labels[BLOCK];
    read_relief(&relief, origin, bits);
    if (HAS_MASK)
        read_mask(&mask, origin, marks);
    if (HAS_SEEDS)
        read_seeds(&seeds, origin, labels);
    FOR_VOXELS (i) {
        const bool is_wall =
            (HAS_MASK && !is_set(marks[i])) || (VALUE_IS_FLOAT && bits[i] << 1 > 0xFF000000);
        const bool is_seed = HAS_SEEDS && labels[i];
        own_heights[i] = is_wall ? WALL : height_of(bits[i], flip);
        own_levels[i] = is_wall || is_seed ? own_heights[i]
                        : HAS_SEEDS        ? WALL
                                           : raised(bits[i], flip, depth);
        own_steps[i] = is_wall ? WALL : is_seed ? 0 : DRY;
    }
    const imcl_image field[] = {IMCL_OPEN(heights), IMCL_OPEN(levels), IMCL_OPEN(steps)};
    if (HAS_SEEDS || depth)
        write_block(&field[0], origin, own_heights);
    write_block(&field[1], origin, own_levels);
    write_block(&field[2], origin, own_steps);
}
