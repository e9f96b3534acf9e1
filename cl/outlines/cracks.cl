// A crack is a side of a pixel whose neighbour there lies in another piece. Sides are numbered
// clockwise from the top, and run with their pixel to the right. A word has a bit for each side of
// eight pixels of a row, and cracks are numbered in the order of those bits.
#include "imcl/common/loops.cl"
#include "imcl/outlines/rings.cl"

#define WORD_PIXELS 8

IMCL_INLINE int2 heading_of(uint side) {
    return (int2)((side == 0) - (side == 2), (side == 1) - (side == 3));
}

IMCL_INLINE uint words_per_row(int2 size) {
    return (size.x + WORD_PIXELS - 1) / WORD_PIXELS;
}

IMCL_INLINE int2 first_pixel(uint word, int2 size) {
    return (int2)(word % words_per_row(size) * WORD_PIXELS, word / words_per_row(size));
}

IMCL_INLINE uint piece_at(global const uint *pieces, int2 size, int2 at) {
    return (uint)at.x < size.x && (uint)at.y < size.y ? pieces[at.y * size.x + at.x] : 0;
}

kernel void mark_cracks(global const uint *pieces, int2 size, global uint *words,
                        global uint *counts) {
    const uint word = get_global_id(0);
    const int2 first = first_pixel(word, size);
    if (first.y >= size.y)
        return;
    uint bits = 0;
    UNROLLED (i, WORD_PIXELS) {
        const int2 at = first + (int2)(i, 0);
        const uint own = piece_at(pieces, size, at);
        UNROLLED (side, 4) {
            if (own && piece_at(pieces, size, at + heading_of((side + 3) % 4)) != own)
                bits |= 1u << (4 * i + side);
        }
    }
    words[word] = bits;
    counts[word] = popcount(bits);
}

// A crack turns left if it can. So where a piece touches itself at a corner, the two rings part,
// and neither touches itself.
kernel void link_cracks(global const uint *pieces, int2 size, global const uint *words,
                        global const uint *before, global link *links, global crack *cracks) {
    const uint word = get_global_id(0);
    const int2 first = first_pixel(word, size);
    if (first.y >= size.y)
        return;
    uint number = before[word];
    for (uint bits = words[word]; bits; bits &= bits - 1, number++) {
        const uint bit = 31 - clz(bits & -bits), side = bit % 4;
        const int2 at = first + (int2)(bit / 4, 0), ahead = at + heading_of(side);
        const int2 leftward = ahead + heading_of((side + 3) % 4);
        const uint own = piece_at(pieces, size, at);
        const bool turns_left = piece_at(pieces, size, leftward) == own;
        const bool turns_right = !turns_left && piece_at(pieces, size, ahead) != own;
        const int2 next = turns_left ? leftward : turns_right ? at : ahead;
        const uint next_word = next.y * words_per_row(size) + next.x / WORD_PIXELS;
        const uint next_bit = next.x % WORD_PIXELS * 4 + (side + 3 * turns_left + turns_right) % 4;
        const uint successor =
            before[next_word] + popcount(words[next_word] & ((1u << next_bit) - 1));
        links[number] = (link){successor, turns_left || turns_right, number, 0};
        cracks[number] =
            (crack){(at.y * size.x + at.x) * 4 + side, successor, turns_left || turns_right};
    }
}
