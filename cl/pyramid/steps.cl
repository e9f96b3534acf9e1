// One step of a pyramid, on the caller's images, which each have a TYPE and an ORDER.
//
// An item takes CHANNELS channels: all of them, or one. Then the others are its neighbours', as
// `mingled` blocks side by side, or else those of the groups along axis 1.
#include "imcl/pyramid/expand.cl"
#include "imcl/pyramid/reduce.cl"
#include "imcl/pyramid/tiles.cl"

#define SHEET(name) global uchar *name##_buffer, sheet_view name##_view
#define OPEN(name, NAME, size)                                                                     \
    from_channel(                                                                                  \
        open_sheet(name##_buffer, name##_view, size, NAME##_TYPE, CHANNELS, NAME##_ORDER),         \
        channel)

// Turns the place of a mingled block into that of its pixels, and gives their channel.
IMCL_INLINE int unmingle(int2 *at, uint mingled) {
    const uint block = (uint)at->x / SPAN;
    at->x = block / mingled * SPAN;
    return block % mingled + get_group_id(1);
}

IMCL_INLINE int2 mingled_size(int2 size, int mingled) {
    return (int2)(((size.x + SPAN - 1) & -SPAN) * mingled, size.y);
}

#ifndef OUTPUT_TYPE

IMCL_INLINE sheet endless_from(sheet image, int2 origin) {
    image.origin = address_of(image, origin.x, origin.y, 0);
    image.width = image.height = 1 << 20;
    return image;
}

// A CPU would spend most of its time on the borders. It moves the origin next to a block that is
// far from them, so that its compiler can see that too.
IMCL_INLINE void reduce_anywhere(sheet fine, sheet coarse, int2 at) {
    const int2 inner = {SPAN, 2}, after = at + (int2)(SPAN, 2 * REDUCE_ROWS + 1);
    if (SPAN > 4 && at.x > 0 && at.y > 0 && after.x + 1 < fine.width && after.y < fine.height)
        reduce_block(endless_from(fine, at - inner), endless_from(coarse, (at - inner) / 2), inner);
    else
        reduce_block(fine, coarse, at);
}

GROUP_KERNEL reduce_image(SHEET(fine), SHEET(coarse), int2 size, int mingled, int width_bits) {
    const tiling tiles = tile_blocks(mingled_size(size, mingled), 2 * REDUCE_ROWS, width_bits);
    int2 at;
    FOR_TILED_BLOCKS (at, tiles) {
        const int channel = unmingle(&at, mingled);
        reduce_anywhere(OPEN(fine, FINE, size), OPEN(coarse, COARSE, (size + 1) / 2), at);
    }
}

#else

IMCL_INLINE void expand_block(sheet fine, sheet coarse, float sign, sheet output, int2 at) {
    patch around;
    span values[BLOCK_ROWS][CHANNELS];
    read_patch(coarse, at, &around);
    UNROLLED (row, BLOCK_ROWS)
        read_span(fine, at.x, min(at.y + row, fine.height - 1), values[row]);
    UNROLLED (row, BLOCK_ROWS) {
        UNROLLED (c, CHANNELS)
            values[row][c] += sign * expand(&around, c, row);
        if (at.y + row < output.height)
            write_span(output, at.x, at.y + row, values[row]);
    }
}

GROUP_KERNEL expand_image(SHEET(fine), SHEET(coarse), int2 size, int mingled, int width_bits,
                          SHEET(output), float sign) {
    const tiling tiles = tile_blocks(mingled_size(size, mingled), BLOCK_ROWS, width_bits);
    int2 at;
    FOR_TILED_BLOCKS (at, tiles) {
        const int channel = unmingle(&at, mingled);
        expand_block(OPEN(fine, FINE, size), OPEN(coarse, COARSE, (size + 1) / 2), sign,
                     OPEN(output, OUTPUT, size), at);
    }
}

#endif
