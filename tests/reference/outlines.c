// Walks every ring. If none visits a corner twice, each step is a side of the ring's own piece, and
// the steps are as many as those sides, the outlines are right.
#include "reference/convert.h"
#include "reference/regions.h"

#include <stdlib.h>

typedef struct walk {
    const packed_image *labels;
    uint32_t *pieces;   // 1 plus the index of each piece's first pixel, or 0
    uint32_t *visitors; // for each corner, 1 plus the last ring that went there
    uint8_t *walked;    // a bit for each side of each pixel
    int64_t sides_left;
} walk;

static long double label_at(const walk *state, int64_t pixel) {
    return reference_load(state->labels->layout.type, state->labels->pixels, (size_t)pixel);
}

static uint32_t piece_at(const walk *state, int64_t x, int64_t y) {
    const int64_t *size = state->labels->layout.size;
    return x < 0 || y < 0 || x >= size[0] || y >= size[1] ? 0 : state->pieces[y * size[0] + x];
}

static void fill_piece(walk *state, uint32_t first, uint32_t *stack) {
    const int64_t *size = state->labels->layout.size;
    const long double label = label_at(state, first);
    size_t count = 0;
    state->pieces[stack[count++] = first] = first + 1;
    while (count) {
        const int64_t pixel = stack[--count];
        for (int way = 0; way < 4; way++) {
            const int64_t x = pixel % size[0] + (way == 0) - (way == 1),
                          y = pixel / size[0] + (way == 2) - (way == 3);
            const int64_t other = y * size[0] + x;
            if (x < 0 || y < 0 || x >= size[0] || y >= size[1] || label_at(state, other) != label)
                state->sides_left++;
            else if (!state->pieces[other])
                state->pieces[stack[count++] = (uint32_t)other] = first + 1;
        }
    }
}

static int sign_of(int64_t number) {
    return (number > 0) - (number < 0);
}

// `piece` is that of the ring's earlier steps, or 0.
static const char *side_fault(walk *state, uint32_t ring, imcl_point from, imcl_point to,
                              uint32_t *piece) {
    const int64_t width = state->labels->layout.size[0];
    const int dx = sign_of(to.x - from.x), dy = sign_of(to.y - from.y);
    if (abs(dx) + abs(dy) != 1)
        return "a side's direction";
    for (int64_t x = from.x, y = from.y; x != to.x || y != to.y; x += dx, y += dy) {
        const int64_t right_x = x - (dx < 0 || dy > 0), right_y = y - (dx < 0 || dy < 0);
        const uint32_t own = piece_at(state, right_x, right_y), side = 1U << (dx ? 1 + dx : 2 + dy);
        if (!own || own == piece_at(state, right_x + dy, right_y - dx) || (*piece && own != *piece))
            return "a side's place";
        if (state->visitors[y * (width + 1) + x] == ring + 1 ||
            state->walked[right_y * width + right_x] & side)
            return "a place that is visited twice";
        state->visitors[y * (width + 1) + x] = ring + 1;
        state->walked[right_y * width + right_x] |= (uint8_t)side;
        state->sides_left--;
        *piece = own;
    }
    return NULL;
}

static const char *ring_fault(walk *state, uint32_t index, imcl_ring ring, uint32_t *piece) {
    int64_t area = 0;
    *piece = 0;
    for (size_t i = 0; i < ring.count; i++) {
        const imcl_point from = ring.points[i], to = ring.points[(i + 1) % ring.count];
        const char *fault = side_fault(state, index, from, to, piece);
        if (fault)
            return fault;
        if ((from.x == to.x) == (to.x == ring.points[(i + 2) % ring.count].x))
            return "a point that is no turn";
        area += (int64_t)from.x * (to.y - from.y);
    }
    if (sign_of(area) != (ring.is_hole ? -1 : 1))
        return "a ring's kind";
    return label_at(state, *piece - 1) ==
                   reference_reported_label(state->labels->layout.type, ring.label)
               ? NULL
               : "a ring's label";
}

static const char *rings_fault(walk *state, const imcl_outlines *outlines) {
    uint32_t last = 0, piece = 0;
    for (uint32_t i = 0; i < imcl_outlines_count(outlines); i++, last = piece) {
        const imcl_ring ring = imcl_outlines_at(outlines, i);
        const char *fault = ring_fault(state, i, ring, &piece);
        if (fault)
            return fault;
        const long double rise = last ? label_at(state, piece - 1) - label_at(state, last - 1) : 1;
        if (ring.is_hole ? piece != last : rise < 0 || (rise == 0 && piece <= last))
            return "the order of the rings";
    }
    return state->sides_left ? "the number of sides" : NULL;
}

const char *reference_outlines_fault(const packed_image *labels, const imcl_outlines *outlines) {
    const size_t count = (size_t)imcl_layout_pixels(&labels->layout);
    const size_t corners = (size_t)((labels->layout.size[0] + 1) * (labels->layout.size[1] + 1));
    uint32_t *stack = malloc(count * sizeof *stack);
    walk state = {labels, calloc(count, sizeof(uint32_t)), calloc(corners, sizeof(uint32_t)),
                  calloc(count, 1), 0};
    const bool has_memory = stack && state.pieces && state.visitors && state.walked;
    for (uint32_t pixel = 0; has_memory && pixel < count; pixel++)
        if (!state.pieces[pixel] && label_at(&state, pixel) != 0)
            fill_piece(&state, pixel, stack);
    const char *fault = has_memory ? rings_fault(&state, outlines) : "the memory";
    free(stack);
    free(state.pieces);
    free(state.visitors);
    free(state.walked);
    return fault;
}
