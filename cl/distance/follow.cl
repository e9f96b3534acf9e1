// In slabs, each voxel keeps its site so far. After a pass along `axis` it takes its winner's.
#include "imcl/common/place.cl"

// Without `earlier` sites, each voxel's is itself. With `spares_sites`, a voxel that is its own
// site keeps what it holds. `origin` is the slab's.
kernel void follow_winners(IMCL_IMAGE(winners), IMCL_IMAGE(earlier), IMCL_IMAGE(sites), int4 origin,
                           int axis, int spares_sites) {
    const imcl_image won = IMCL_OPEN(winners), from = IMCL_OPEN(earlier), to = IMCL_OPEN(sites);
    const ulong3 at = own_pixel(&won);
    if (at.z >= won.size[2])
        return;
    const int winner = IMCL_PIXEL(int, won, at.x, at.y, at.z);
    const int3 own = convert_int3(at),
               source = (int3)(0, 1, 2) == axis ? (int3)max(winner, 0) : own;
    int site[3] = {origin.x + source.x, origin.y + source.y, origin.z + source.z};
#pragma unroll
    for (int i = 0; i < 3; i++)
        if (i < from.channels && i != axis)
            site[i] = IMCL_CHANNEL(NEAREST, from, source.x, source.y, source.z, i);
    if (spares_sites && winner >= 0 && all(vload3(0, site) == origin.xyz + own))
        return;
#pragma unroll
    for (int i = 0; i < 3; i++)
        if (i < to.channels)
            IMCL_CHANNEL(NEAREST, to, at.x, at.y, at.z, i) = winner < 0 ? -1 : site[i];
}
