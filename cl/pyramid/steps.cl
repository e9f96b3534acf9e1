// One step of a pyramid, on the caller's images. The groups along axis 1 each take CHANNELS of the
// channels. Each image has a TYPE and an ORDER.
#include "imcl/pyramid/expand.cl"
#include "imcl/pyramid/reduce.cl"
#include "imcl/pyramid/tiles.cl"

#define SHEET(name) global uchar *name##_buffer, sheet_view name##_view
#define OPEN(name, NAME, size)                                                                     \
    from_channel(                                                                                  \
        open_sheet(name##_buffer, name##_view, size, NAME##_TYPE, CHANNELS, NAME##_ORDER),         \
        get_group_id(1))

#ifndef OUTPUT_TYPE

GROUP_KERNEL reduce_image(SHEET(fine), SHEET(coarse), int2 size, int width_bits) {
    const sheet fine = OPEN(fine, FINE, size), coarse = OPEN(coarse, COARSE, (size + 1) / 2);
    const tiling tiles = tile_blocks(size, 2 * REDUCE_ROWS, width_bits);
    int2 at;
    FOR_TILED_BLOCKS (at, tiles)
        reduce_block(fine, coarse, at);
}

#else

GROUP_KERNEL expand_image(SHEET(fine), SHEET(coarse), int2 size, int width_bits, SHEET(output),
                          float sign) {
    const sheet fine = OPEN(fine, FINE, size), coarse = OPEN(coarse, COARSE, (size + 1) / 2);
    const sheet output = OPEN(output, OUTPUT, size);
    const tiling tiles = tile_blocks(size, BLOCK_ROWS, width_bits);
    int2 at;
    FOR_TILED_BLOCKS (at, tiles) {
        patch around;
        span values[BLOCK_ROWS][CHANNELS];
        read_patch(coarse, at, &around);
        UNROLLED (row, BLOCK_ROWS)
            read_span(fine, at.x, min(at.y + row, size.y - 1), values[row]);
        UNROLLED (row, BLOCK_ROWS) {
            UNROLLED (c, CHANNELS)
                values[row][c] += sign * expand(&around, c, row);
            if (at.y + row < size.y)
                write_span(output, at.x, at.y + row, values[row]);
        }
    }
}

#endif
