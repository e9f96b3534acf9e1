// Level 1 of every frame's pyramid and of its weights', straight from the frames.
//
// A team walks down a band of all the frames at once, two rows a step. Its cells are each one span
// of one frame, and keep the sums down their columns in registers. They meet in local memory twice
// a step: to normalise their weights over the frames, and to reduce along the row. The first and
// last cells of each frame only lend their edges to the others. A group has CELLS cells.
#include "imcl/fusion/weights.cl"
#include "imcl/pyramid/reduce.cl"
#include "imcl/pyramid/tiles.cl"

// The weight comes after a frame's channels.
enum { WEIGHT = CHANNELS, PLANES, OWN_CELLS = CELLS / GROUP };

typedef struct {
    frame source;
    int frame_index, x, top;
    bool writes;
    strip above, here;
    span partial[PLANES], lead[PLANES], column[PLANES];
} cell;

typedef struct {
    span weights[2][CELLS];
    float leads[PLANES][CELLS], firsts[PLANES][CELLS];
} meeting;

#define FOR_OWN_CELLS(own, index, count)                                                           \
    for (int own = 0, index = get_local_id(0); own < OWN_CELLS && index < (count);                 \
         own++, index += GROUP)

// An even row completes the sum around the one before it, which had all but its last tap.
IMCL_INLINE void feed_even(cell *own, int plane, span even) {
    own->column[plane] = own->partial[plane] + even;
    own->partial[plane] = REDUCED(own->lead[plane], even, 0);
    own->lead[plane] = even;
}

IMCL_INLINE void feed_odd(cell *own, int plane, span odd) {
    own->partial[plane] = LEAD(own->partial[plane], odd);
    own->lead[plane] = LEAD(own->lead[plane], odd);
}

// Reads an even row and the odd one after it. The weights lag by a row, which their contrast needs.
IMCL_INLINE void advance(cell *own, int index, int even_row, local meeting *shared) {
    UNROLLED (row, 2) {
        const strip below = read_strip(&own->source, own->x, even_row + row);
        shared->weights[row][index] =
            weigh(&own->source, own->x, even_row + row - 1, &own->above, &own->here, &below);
        const span alpha = alpha_of(&own->source, &below);
        UNROLLED (c, CHANNELS) {
            const span values = c < COLOURS ? if_counted(&below, below.samples[c] * alpha) : alpha;
            if (row == 0)
                feed_even(own, c, values);
            else
                feed_odd(own, c, values);
        }
        own->above = own->here;
        own->here = below;
    }
}

IMCL_INLINE void feed_weights(cell *own, int index, int frames, int lanes,
                              const local meeting *shared) {
    span weights[2], totals[2] = {0, 0};
#pragma unroll 1
    for (int other = 0; !IS_LIVE && other < frames; other++)
        UNROLLED (row, 2)
            totals[row] += shared->weights[row][index + (other - own->frame_index) * lanes];
    UNROLLED (row, 2)
        weights[row] = shared->weights[row][index] * (IS_LIVE ? 1 : INVERSE(totals[row]));
    feed_odd(own, WEIGHT, weights[0]);
    feed_even(own, WEIGHT, weights[1]);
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
                          shared->firsts[plane][index + 1], own->x, own->source.pixels.width) *
            (REDUCE_SCALE * (plane < COLOURS ? own->source.scale : 1));
    write_half_span(frame_planes(first, own->frame_index), own->x / 2, row, reduced);
    write_half_span(weight_plane(first, own->frame_index), own->x / 2, row, reduced + WEIGHT);
}

IMCL_INLINE void place_cell(cell *own, uint index, int width, uint frames, uint lanes, int rows) {
    const int last_span = (width - 1) / SPAN, lane = index % lanes;
    const uint bands = last_span / (lanes - 2) + 1;
    const uint team = get_group_id(0) * (CELLS / (frames * lanes)) + index / lanes / frames;
    const int own_span = team % bands * (lanes - 2) + lane - 1;
    own->frame_index = index / lanes % frames;
    own->x = SPAN * clamp(own_span, 0, last_span);
    own->top = team / bands * rows;
    own->writes = lane > 0 && lane < lanes - 1 && own_span <= last_span;
}

// A team has `lanes` cells for each frame, and gives `rows` rows of level 1.
ROOMY GROUP_KERNEL start_pyramids(BRACKET_PARAMETERS, global uchar *planes, int lanes, int rows) {
    local meeting shared;
    LIST_FRAMES;
    cell cells[OWN_CELLS];
    const level first = open_level(planes, BRACKET_SIZE, bracket.count, 1);
    const int used = CELLS - CELLS % (lanes * bracket.count);
    FOR_OWN_CELLS (i, index, used) {
        cell *own = &cells[i];
        place_cell(own, index, bracket.width, bracket.count, lanes, rows);
        own->source = open_frame(PASS_BRACKET, own->frame_index);
        own->above = own->here = read_strip(&own->source, own->x, 2 * own->top - 3);
        UNROLLED (plane, PLANES)
            own->partial[plane] = own->lead[plane] = 0;
    }
    for (int step = -2; step < rows; step++) {
        FOR_OWN_CELLS (i, index, used)
            advance(&cells[i], index, 2 * (cells[i].top + step + 1), &shared);
        barrier(CLK_LOCAL_MEM_FENCE);
        FOR_OWN_CELLS (i, index, used) {
            feed_weights(&cells[i], index, bracket.count, lanes, &shared);
            lend_edges(&cells[i], index, &shared);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        FOR_OWN_CELLS (i, index, used) {
            const int row = cells[i].top + step;
            if (cells[i].writes && step >= 0 && row < first.first_plane.height)
                write_row(&cells[i], index, row, first, &shared);
        }
    }
}
