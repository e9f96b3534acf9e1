// Level 1 of every frame's pyramid and of its weights', straight from the frames.
//
// A group walks down a band of all the frames at once, two rows a step. It has CELLS cells, each
// one span of one frame, which keep the sums down their columns in registers. They meet in local
// memory twice a step: to normalise their weights over the frames, and to reduce along the row.
// The first and last cells of each frame only lend their edges to the others.
#include "imcl/fusion/weights.cl"
#include "imcl/pyramid/reduce.cl"
#include "imcl/pyramid/tiles.cl"

// The weight comes after a frame's channels.
enum { WEIGHT = CHANNELS, PLANES, OWN_CELLS = CELLS / GROUP };

typedef struct {
    frame source;
    int frame_index, lane, x;
    strip above, here;
    span partial[PLANES], even[PLANES], column[PLANES];
} cell;

typedef struct {
    span weights[2][CELLS];
    float leads[PLANES][CELLS], firsts[PLANES][CELLS];
} meeting;

#define FOR_OWN_CELLS(own, index, count)                                                           \
    for (int own = 0, index = get_local_id(0); own < OWN_CELLS && index < (count);                 \
         own++, index += GROUP)

// Takes the two rows after an even one, which completes the sum around that one.
IMCL_INLINE void feed(cell *own, int plane, span odd, span even) {
    own->column[plane] = own->partial[plane] + LEAD(even, odd);
    own->partial[plane] = REDUCED(LEAD(own->even[plane], odd), even, 0);
    own->even[plane] = even;
}

IMCL_INLINE void advance(cell *own, int index, int odd_row, local meeting *shared) {
    span values[2][CHANNELS];
    UNROLLED (row, 2) {
        const strip below = read_strip(&own->source, own->x, odd_row + row + 1);
        shared->weights[row][index] =
            weigh(&own->source, own->x, odd_row + row, &own->above, &own->here, &below);
        const span alpha = alpha_of(&own->source, &own->here);
        UNROLLED (c, CHANNELS)
            values[row][c] =
                c < COLOURS ? if_counted(&own->here, own->here.samples[c] * alpha) : alpha;
        own->above = own->here;
        own->here = below;
    }
    UNROLLED (c, CHANNELS)
        feed(own, c, values[0][c], values[1][c]);
}

IMCL_INLINE void feed_weights(cell *own, int index, int frames, int lanes,
                              const local meeting *shared) {
    span weights[2], totals[2] = {0, 0};
    for (int other = 0; !IS_LIVE && other < frames; other++)
        UNROLLED (row, 2)
            totals[row] += shared->weights[row][other * lanes + own->lane];
    UNROLLED (row, 2)
        weights[row] = shared->weights[row][index] * (IS_LIVE ? 1 : INVERSE(totals[row]));
    feed(own, WEIGHT, weights[0], weights[1]);
}

IMCL_INLINE void lend_edges(const cell *own, int index, local meeting *shared) {
    UNROLLED (plane, PLANES) {
        const half_span leads = LEAD(own->column[plane].even, own->column[plane].odd);
        shared->leads[plane][index] = LAST_OF(HALF_SPAN, leads);
        shared->firsts[plane][index] = own->column[plane].s0;
    }
}

IMCL_INLINE void write_row(const cell *own, int index, int row, level first,
                           const local meeting *shared) {
    half_span reduced[PLANES];
    UNROLLED (plane, PLANES)
        reduced[plane] =
            reduce_across(shared->leads[plane][index - 1], own->column[plane],
                          shared->firsts[plane][index + 1], own->x, own->source.pixels.size.x) *
            (REDUCE_SCALE * (plane < COLOURS ? own->source.scale : 1));
    write_half_span(frame_planes(first, own->frame_index), own->x / 2, row, reduced);
    write_half_span(weight_plane(first, own->frame_index), own->x / 2, row, reduced + WEIGHT);
}

// Each frame has `lanes` cells, and each group gives `rows` rows of level 1.
GROUP_KERNEL start_pyramids(BRACKET, global uchar *planes, int lanes, int rows) {
    local meeting shared;
    cell cells[OWN_CELLS];
    const level first = open_level(planes, BRACKET_SIZE, bracket.count, 1);
    const int last_span = (bracket.width - 1) / SPAN, used = lanes * bracket.count;
    const uint bands = last_span / (lanes - 2) + 1;
    const int first_span = get_group_id(0) % bands * (lanes - 2) - 1;
    const int top = get_group_id(0) / bands * rows, end = min(top + rows, first.first_plane.size.y);

    FOR_OWN_CELLS (i, index, used) {
        cell *own = &cells[i];
        own->frame_index = (uint)index / lanes;
        own->lane = index - own->frame_index * lanes;
        own->source = open_frame(PASS_BRACKET, own->frame_index);
        own->x = SPAN * clamp(first_span + own->lane, 0, last_span);
        own->above = own->here = read_strip(&own->source, own->x, 2 * top - 3);
        UNROLLED (plane, PLANES)
            own->partial[plane] = own->even[plane] = 0;
    }
    for (int row = top - 2; row < end; row++) {
        FOR_OWN_CELLS (i, index, used)
            advance(&cells[i], index, 2 * row + 1, &shared);
        barrier(CLK_LOCAL_MEM_FENCE);
        FOR_OWN_CELLS (i, index, used) {
            feed_weights(&cells[i], index, bracket.count, lanes, &shared);
            lend_edges(&cells[i], index, &shared);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        FOR_OWN_CELLS (i, index, used) {
            const int lane = cells[i].lane;
            if (row >= top && lane > 0 && lane < lanes - 1 && first_span + lane <= last_span)
                write_row(&cells[i], index, row, first, &shared);
        }
    }
}
