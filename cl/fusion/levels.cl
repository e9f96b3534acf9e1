// The work between the pyramids' planes. A launch does one large level or, with one group for each
// plane, a run of small ones, between which a barrier is then enough.
#include "imcl/fusion/mix.cl"
#include "imcl/pyramid/reduce.cl"
#include "imcl/pyramid/tiles.cl"

// Makes the levels above `first`, up to `last`. The groups along axis 1 each have a plane.
GROUP_KERNEL reduce_levels(global uchar *planes, int2 size, int frames, int first, int last,
                           int width_bits) {
    for (int number = first; number < last; number++) {
        const sheet fine = input_plane(open_level(planes, size, frames, number), get_group_id(1));
        const sheet coarse =
            input_plane(open_level(planes, size, frames, number + 1), get_group_id(1));
        const tiling tiles = tile_blocks(size_of(fine), 2 * REDUCE_ROWS, width_bits);
        int2 at;
        FOR_TILED_BLOCKS (at, tiles)
            reduce_block(fine, coarse, at);
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

IMCL_INLINE void collapse_block(level own, level coarser, bool is_top, int2 at) {
    mixture mixed = empty_mixture();
    FOR_FRAMES (index, own.frames) {
        block band;
        span weights[BLOCK_ROWS];
        UNROLLED (row, BLOCK_ROWS) {
            const int y = min(at.y + row, own.first_plane.height - 1);
            read_span(weight_plane(own, index), at.x, y, &weights[row]);
            read_span(frame_planes(own, index), at.x, y, band.colours[row]);
            UNROLLED (c, HAS_ALPHA ? COLOURS : 0)
                band.colours[row][c] *= INVERSE(band.colours[row][ALPHA]);
        }
        if (!is_top)
            add_expanded(&band, frame_planes(coarser, index), at, -1);
        mix_in(&mixed, &band, weights);
    }
    block result = mean_of(&mixed);
    if (!is_top)
        add_expanded(&result, result_planes(coarser), at, 1);
    write_block(result_planes(own), at, &result);
}

// Makes the results of the levels from `last` down to `first`.
ROOMY GROUP_KERNEL collapse_levels(global uchar *planes, int2 size, int frames, int first, int last,
                                   int width_bits, int top) {
    for (int number = last; number >= first; number--) {
        const level own = open_level(planes, size, frames, number);
        const level coarser = open_level(planes, size, frames, number + 1);
        const tiling tiles = tile_blocks(size_of(own.first_plane), BLOCK_ROWS, width_bits);
        int2 at;
        FOR_TILED_BLOCKS (at, tiles)
            collapse_block(own, coarser, number == top, at);
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}
