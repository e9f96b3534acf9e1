// A flood has three uints for each voxel, in raster order.
//
// height  the rank of the relief, turned so that the water rises with it
// level   how high the water is when it gets there: the least, over all ways from a seed, of the
//         greatest height on the way
// steps   0 at a seed; 1 beside a lower level; and one more for each step across a plateau
//
// The water reaches voxels in the order of (level, steps).
#ifndef IMCL_FLOOD_FIELD_CL
#define IMCL_FLOOD_FIELD_CL

#include "imcl/common/loops.cl"
#include "imcl/common/place.cl"

// All three, outside the mask or the image.
#define WALL UINT_MAX
// The steps of a voxel that the water has not reached.
#define DRY (WALL - 1)

IMCL_INLINE uint index_of(uint3 place, uint3 size) {
    return (place.z * size.y + place.y) * size.x + place.x;
}

#ifdef REACH
#define TILE ((uint3)(TILE_X, TILE_Y, TILE_Z))

// The 3x3x3 cube around a voxel, in raster order.
IMCL_INLINE int3 way_of(int way) {
    return (int3)(way % 3 - 1, way / 3 % 3 - 1, way / 9 - 1);
}

// A tile is one voxel thick only where the image is.
IMCL_INLINE bool leads_to_neighbour(int way) {
    const int x = way % 3 != 1, y = way / 3 % 3 != 1, z = way / 9 != 1;
    return way != 13 && x + y + z <= REACH && x < TILE_X && y < TILE_Y && z < TILE_Z;
}

#define FOR_NEIGHBOURS(way)                                                                        \
    UNROLLED (way, 27)                                                                             \
        if (leads_to_neighbour(way))
#endif

#endif
