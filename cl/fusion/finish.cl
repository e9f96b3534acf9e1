// The kernels that write the caller's output at full size: the fused picture, or the weights.
#include "imcl/common/mailbox.cl"
#include "imcl/fusion/mix.cl"
#include "imcl/fusion/weights.cl"
#include "imcl/pyramid/tiles.cl"

#define OUTPUT global uchar *output_buffer, sheet_view output_view, global uint *mailbox
#define OPEN_OUTPUT(channels)                                                                      \
    open_sheet(output_buffer, output_view, BRACKET_SIZE, OUTPUT_TYPE, channels, OUTPUT_ORDER)

// A sum of weights must also leave room for its inverse.
IMCL_INLINE void check(span values, int x, int width, global uint *mailbox) {
    if (MAY_FAULT && any(!(fabs(values) < 0x1p120f) && x + SPAN_PLACES < width))
        mailbox[MAIL_FAULT] = 1;
}

#if IS_MAP

GROUP_KERNEL map_weights(BRACKET_PARAMETERS, OUTPUT, global uchar *unused, int width_bits) {
    LIST_FRAMES;
    const tiling tiles = tile_blocks(BRACKET_SIZE, BLOCK_ROWS, width_bits);
    int2 at;
    FOR_TILED_BLOCKS (at, tiles) {
        span totals[BLOCK_ROWS] = {0, 0};
        // Normalising takes a round that only adds up.
        for (int turn = IS_LIVE ? 0 : -bracket.count; turn < bracket.count; turn++) {
            const int index = turn < 0 ? turn + bracket.count : turn;
            const frame source = open_frame(PASS_BRACKET, index);
            strip rows[BLOCK_ROWS];
            span weights[BLOCK_ROWS];
            block map;
            weigh_block(&source, at, rows, weights);
            UNROLLED (row, BLOCK_ROWS) {
                totals[row] += turn < 0 ? weights[row] : 0;
                map.colours[row][0] = weights[row] * (IS_LIVE ? 1 : INVERSE(totals[row]));
                check(weights[row], at.x, bracket.width, mailbox);
            }
            if (turn >= 0)
                write_block(from_channel(OPEN_OUTPUT(1), index), at, &map);
        }
    }
}

#else

// The alpha is the frames' largest. Where it is 0, the colour is their plain mean.
IMCL_INLINE void show_uncounted(BRACKET, int2 at, const mixture *mixed, block *result) {
    if (all(mixed->totals[0] > 0 && mixed->totals[1] > 0))
        return;
    FOR_FRAMES (index, bracket.count) {
        const frame source = open_frame(PASS_BRACKET, index);
        UNROLLED (row, BLOCK_ROWS) {
            span samples[CHANNELS];
            read_span(source.pixels, at.x, mirror(at.y + row, bracket.height), samples);
            UNROLLED (c, COLOURS) {
                span *colour = &result->colours[row][c];
                const span share = samples[c] * (source.scale / bracket.count);
                *colour = mixed->totals[row] > 0 ? *colour : share + (index ? *colour : 0);
            }
        }
    }
}

IMCL_INLINE void mix_frame(const frame *source, sheet coarser, int2 at, mixture *mixed) {
    strip rows[BLOCK_ROWS];
    span weights[BLOCK_ROWS];
    block band;
    weigh_block(source, at, rows, weights);
    UNROLLED (row, BLOCK_ROWS) {
        UNROLLED (c, COLOURS)
            band.colours[row][c] = if_counted(&rows[row], rows[row].samples[c] * source->scale);
        span *alpha = &mixed->sums.colours[row][ALPHA];
        if (HAS_ALPHA)
            *alpha = max(*alpha, alpha_of(source, &rows[row]));
    }
    // The branch also keeps compilers from holding the rows and the coarser samples at once.
    if (HAS_PYRAMID && (!HAS_ALPHA || any(weights[0] != 0 || weights[1] != 0)))
        add_expanded(&band, coarser, at, -1);
    mix_in(mixed, &band, weights);
}

ROOMY GROUP_KERNEL finish_picture(BRACKET_PARAMETERS, OUTPUT, global uchar *planes,
                                  int width_bits) {
    LIST_FRAMES;
    const level coarser = open_level(planes, BRACKET_SIZE, bracket.count, 1);
    const tiling tiles = tile_blocks(BRACKET_SIZE, BLOCK_ROWS, width_bits);
    int2 at;
    FOR_TILED_BLOCKS (at, tiles) {
        mixture mixed = empty_mixture();
        FOR_FRAMES (index, bracket.count) {
            const frame source = open_frame(PASS_BRACKET, index);
            mix_frame(&source, frame_planes(coarser, index), at, &mixed);
        }
        block result = mean_of(&mixed);
        if (HAS_PYRAMID)
            add_expanded(&result, result_planes(coarser), at, 1);
        UNROLLED (row, BLOCK_ROWS) {
            span sum = mixed.totals[row];
            UNROLLED (c, COLOURS)
                sum += fabs(result.colours[row][c]);
            check(sum, at.x, bracket.width, mailbox);
        }
        if (HAS_ALPHA)
            show_uncounted(PASS_BRACKET, at, &mixed, &result);
        UNROLLED (row, BLOCK_ROWS)
            UNROLLED (c, CHANNELS)
                result.colours[row][c] *= full_range(OUTPUT_TYPE);
        write_block(OPEN_OUTPUT(CHANNELS), at, &result);
    }
}

#endif
