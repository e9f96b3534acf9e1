// Follows each voxel's sources to a seed, and gives it that label. A dry voxel's source is WALL.
#include "imcl/flood/field.cl"

// Halves the chain as it climbs. Any source that a voxel has had lies on its way to the seed.
IMCL_INLINE uint seed_of(volatile global uint *sources, uint voxel) {
    for (uint source; (source = sources[voxel]) != voxel;) {
        if (source == WALL)
            return WALL;
        const uint next = sources[source];
        if (next != source)
            sources[voxel] = next;
        voxel = next;
    }
    return voxel;
}

kernel void paint_basins(global uint *sources, IMCL_IMAGE(input), IMCL_IMAGE(output)) {
    const imcl_image seeds = IMCL_OPEN(input), labels = IMCL_OPEN(output);
    const ulong3 at = own_pixel(&labels);
    if (at.z >= labels.size[2])
        return;
    const uint seed = seed_of(sources, get_global_id(0));
    const ulong3 from = place_of_pixel(&labels, seed);
    IMCL_PIXEL(SEED, labels, at.x, at.y, at.z) =
        seed == WALL ? 0 : IMCL_PIXEL(SEED, seeds, from.x, from.y, from.z);
}
