// Finds the levels, and then the steps. Each is the one fixed point of a rule that only lowers a
// voxel's value to what a neighbour offers, so no order of the work, and no stale read, can change
// it.
//
// In a round, each tile that is awake is swept to its own fixed point in local memory. It then
// wakes, for the next round, the tiles that it has something to offer.
#include "imcl/common/memory.cl"
#include "imcl/common/simd.cl"
#include "imcl/flood/field.cl"

#define HALO ((uint3)(TILE_X > 1, TILE_Y > 1, TILE_Z > 1))
#define PADDED(side) ((side) + 2 * ((side) > 1))
#define PITCH_Y PADDED(TILE_X)
#define PITCH_Z (PITCH_Y * PADDED(TILE_Y))
#define SLOTS (PITCH_Z * PADDED(TILE_Z))

// An item's cells follow each other along the slowest axis, so that a sweep carries a value along.
#define EACH (TILE_X * TILE_Y * TILE_Z / GROUP)
#define LAYER (TILE_Z > 1 ? TILE_X * TILE_Y : TILE_Y > 1 ? TILE_X : 1)
#define LANES (LAYER < GROUP ? LAYER : GROUP)

typedef struct {
    bool counts_steps; // a constant: `fixed` and `moving` are levels and steps, not heights and
                       // levels
    uint stride;       // what a step across a plateau adds
    local uint *fixed, *moving;
} tile;

IMCL_INLINE uint3 own_cell(uint n) {
    const uint item = get_local_id(0);
    return place_in((item / LANES * EACH + n) * LANES + item % LANES, TILE_X, TILE_Y);
}

IMCL_INLINE int slot_apart(int3 way) {
    return way.x + way.y * PITCH_Y + way.z * PITCH_Z;
}

IMCL_INLINE int slot_of(uint3 cell) {
    return slot_apart(as_int3(cell + HALO));
}

// For cells or vectors of them. Oclgrind gets the min() of a vector and a scalar wrong.
#define OFFER(type, tile, from_fixed, from_moving, to_fixed)                                       \
    (!(tile)->counts_steps       ? max(from_moving, to_fixed)                                      \
     : (from_fixed) < (to_fixed) ? 1                                                               \
     : (from_fixed) > (to_fixed) ? DRY                                                             \
                                 : min(from_moving, (type)DRY) + (tile)->stride)
#define MAY_FALL(tile, fixed, moving)                                                              \
    ((tile)->counts_steps ? (moving) > 1 && (moving) != WALL : (moving) > (fixed))

IMCL_INLINE uint offer(const tile *tile, int from, uint to_fixed) {
    return OFFER(uint, tile, tile->fixed[from], tile->moving[from], to_fixed);
}

IMCL_INLINE bool may_fall(const tile *tile, int slot) {
    return MAY_FALL(tile, tile->fixed[slot], tile->moving[slot]);
}

#if SIMD == 1
#define CELLS(values, slot) (values)[slot]
#else
#define CELLS(values, slot) UNALIGNED(local, WIDE(uint), (values) + (slot))
#endif

// Lowers SIMD cells of a row, and tells whether any fell.
IMCL_INLINE bool relax_cells(const tile *tile, int slot) {
    const WIDE(uint) own = CELLS(tile->moving, slot), fixed = CELLS(tile->fixed, slot);
    if (WIDE_ALL(!MAY_FALL(tile, fixed, own)))
        return false;
    WIDE(uint) least = own;
    FOR_NEIGHBOURS (way) {
        const int from = slot + slot_apart(way_of(way));
        const WIDE(uint) from_fixed = CELLS(tile->fixed, from),
                         from_moving = CELLS(tile->moving, from);
        least = min(least, OFFER(WIDE(uint), tile, from_fixed, from_moving, fixed));
    }
    least = MAY_FALL(tile, fixed, own) ? least : own;
    if (WIDE_ALL(least == own))
        return false;
    CELLS(tile->moving, slot) = least;
    return true;
}

// Gives a bit for each way in which a tile lies that this cell has something to offer.
IMCL_INLINE uint tiles_to_wake(const tile *tile, uint3 cell) {
    const int3 side =
        select((int3)0, (int3)1, cell == TILE - 1) - select((int3)0, (int3)1, cell == 0);
    if (all(side == 0))
        return 0;
    const int slot = slot_of(cell);
    uint ways = 0;
    FOR_NEIGHBOURS (way) {
        const int3 step = way_of(way), beyond = select((int3)0, step, step == side);
        const int other = slot + slot_apart(step);
        if (any(beyond != 0) && may_fall(tile, other) &&
            offer(tile, slot, tile->fixed[other]) < tile->moving[other])
            ways |= 1u << (13 + beyond.x + 3 * beyond.y + 9 * beyond.z);
    }
    return ways;
}

IMCL_INLINE void load_tile(const tile *tile, uint3 origin, uint3 size, global const uint *fixed,
                           global const uint *moving) {
#pragma unroll 4
    for (uint slot = get_local_id(0); slot < SLOTS; slot += GROUP) {
        const uint3 place = origin + place_in(slot, PADDED(TILE_X), PADDED(TILE_Y)) - HALO;
        const bool is_inside = is_within(place, size);
        tile->fixed[slot] = is_inside ? fixed[index_of(place, size)] : WALL;
        tile->moving[slot] = is_inside ? moving[index_of(place, size)] : WALL;
    }
}

// Sweeps up and down in turn, and tells whether anything fell. Sweep n notes that in `fell[n % 2]`.
IMCL_INLINE bool settle_tile(const tile *tile, local uint *fell) {
    uint sweep = 0;
    do {
        sweep++;
        bool has_fallen = false;
        for (uint n = 0; n < EACH; n += SIMD)
            has_fallen |= relax_cells(tile, slot_of(own_cell(sweep % 2 ? n : EACH - SIMD - n)));
        if (has_fallen)
            fell[sweep % 2] = sweep;
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (fell[sweep % 2] == sweep);
    return sweep > 1;
}

IMCL_INLINE uint store_tile(const tile *tile, uint3 origin, uint3 size, global uint *moving) {
    uint ways = 0;
    for (uint n = 0; n < EACH; n++) {
        const uint3 cell = own_cell(n);
        const uint value = tile->moving[slot_of(cell)], index = index_of(origin + cell, size);
        if (is_within(origin + cell, size) && value < moving[index]) {
            moving[index] = value;
            ways |= tiles_to_wake(tile, cell);
        }
    }
    return ways;
}

// `stamps` has the last round for which each tile was woken. `counts` tells how many are awake
// in COUNTS rounds in turn, so that the host need not know; it may launch more groups.
#define COUNTS 3
#define ROUND                                                                                      \
    uint4 sizes, global const uint *fixed, global uint *moving, uint stride, uint round,           \
        uint first, global const uint *awake, global uint *next_awake, global uint *stamps,        \
        global uint *counts
#define SAME_ROUND sizes, fixed, moving, stride, round, first, awake, next_awake, stamps, counts

IMCL_INLINE void relax_tile(bool counts_steps, local uint *memory, ROUND) {
    const tile tile = {counts_steps, stride, memory, memory + SLOTS};
    local uint *fell = memory + 2 * SLOTS, *ways = fell + 2;
    const uint3 size = sizes.xyz, tiles = count_tiles(size, TILE);
    const uint own = first + get_group_id(0);
    if (get_global_id(0) == 0)
        counts[(round + 2) % COUNTS] = 0;
    if (own >= counts[round % COUNTS])
        return;
    const uint3 place = place_in(round ? awake[own] : own, tiles.x, tiles.y);
    if (get_local_id(0) == 0)
        fell[0] = fell[1] = *ways = 0;
    load_tile(&tile, place * TILE, size, fixed, moving);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint own_ways =
        settle_tile(&tile, fell) ? store_tile(&tile, place * TILE, size, moving) : 0;
    if (own_ways)
        atomic_or(ways, own_ways);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint way = get_local_id(0); way < 27; way += GROUP) {
        const uint other = index_of(place + as_uint3(way_of(way)), tiles);
        if (*ways >> way & 1 && atomic_xchg(&stamps[other], round + 1) != round + 1)
            next_awake[atomic_inc(&counts[(round + 1) % COUNTS])] = other;
    }
}

kernel void calm_tiles(uint count, global uint *stamps, global uint *counts) {
    if (get_global_id(0) < count)
        stamps[get_global_id(0)] = 0;
    for (int i = 0; get_global_id(0) == 0 && i < COUNTS; i++)
        counts[i] = i ? 0 : count;
}

GROUP_KERNEL relax_levels(ROUND) {
    local uint memory[2 * SLOTS + 3];
    relax_tile(false, memory, SAME_ROUND);
}

GROUP_KERNEL relax_steps(ROUND) {
    local uint memory[2 * SLOTS + 3];
    relax_tile(true, memory, SAME_ROUND);
}
