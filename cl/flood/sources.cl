// A voxel's source is the neighbour that the water reached first. A seed is its own.
#include "imcl/flood/field.cl"

kernel void find_sources(uint4 sizes, global const uint *levels, global const uint *steps,
                         global uint *sources) {
    const uint3 size = sizes.xyz;
    if (get_global_id(0) >= size.x * size.y * size.z)
        return;
    const uint voxel = get_global_id(0), own_steps = steps[voxel];
    uint source = own_steps < DRY ? voxel : WALL;
    if (own_steps > 0 && own_steps < DRY) {
        const uint3 place = place_in(voxel, size.x, size.y);
        ulong first = ULONG_MAX;
        FOR_NEIGHBOURS (way) {
            const uint3 step = as_uint3(way_of(way));
            const uint other = is_within(place + step, size) ? voxel + index_of(step, size) : voxel;
            const ulong order = upsample(levels[other], steps[other]);
            source = order < first ? other : source;
            first = min(first, order);
        }
    }
    sources[voxel] = source;
}
