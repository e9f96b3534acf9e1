// Posts are the cracks that may be the first of their ring, and those that cross a line of a grid
// of CELL pixels. So the stretch from one post to the next is short, and one item follows it.
//
// A word has a bit for each side of eight pixels of a row. Posts are numbered in that order.
#include "imcl/common/bitmap.cl"
#include "imcl/outlines/cracks.cl"
#include "imcl/outlines/rings.cl"

#define WORD_PIXELS 8
#define CELL 16

IMCL_INLINE uint row_words(int2 size) {
    return (size.x + WORD_PIXELS - 1) / WORD_PIXELS;
}

IMCL_INLINE int2 first_pixel(uint word, int2 size) {
    return (int2)(word % row_words(size) * WORD_PIXELS, word / row_words(size));
}

IMCL_INLINE uint word_of(crack own, int2 size) {
    return own.at.y * row_words(size) + (uint)own.at.x / WORD_PIXELS;
}

IMCL_INLINE uint bit_of(crack own) {
    return 1u << ((uint)own.at.x % WORD_PIXELS * SIDES + own.side);
}

IMCL_INLINE uint8 pieces_from(piece_map pieces, int2 first) {
    if ((uint)first.y >= pieces.size.y)
        return 0;
    if (first.x + WORD_PIXELS <= pieces.size.x)
        return vload8(0, pieces.pixels + first.y * pieces.size.x + first.x);
#define AT(i) piece_at(pieces, first + (int2)(i, 0))
    return (uint8)(AT(0), AT(1), AT(2), AT(3), AT(4), AT(5), AT(6), 0);
}

IMCL_INLINE uint8 lefts_of(uint8 row, piece_map pieces, int2 first) {
    return (uint8)(piece_at(pieces, first - (int2)(1, 0)), row.lo, row.s456);
}

IMCL_INLINE uint8 rights_of(uint8 row, piece_map pieces, int2 first) {
    return (uint8)(row.s123, row.hi, piece_at(pieces, first + (int2)(WORD_PIXELS, 0)));
}

// A ring's first crack is a top that follows a left side and does not turn up or, around a hole, a
// bottom that turns down and does not follow a right side.
IMCL_INLINE uint find_posts(piece_map pieces, int2 first) {
    const int2 up = first - (int2)(0, 1), down = first + (int2)(0, 1);
    const uint8 own = pieces_from(pieces, first);
    const uint8 above = pieces_from(pieces, up), below = pieces_from(pieces, down);
    const int8 is_left = lefts_of(own, pieces, first) != own;
    const int8 is_right = rights_of(own, pieces, first) != own;
    const int8 opens_ring = is_left & (rights_of(above, pieces, up) != own);
    const int8 opens_hole = (lefts_of(below, pieces, down) == own) &
                            (~is_right | (rights_of(below, pieces, down) == own));
    const int8 places = {0, 1, 2, 3, 4, 5, 6, 7};
    const int8 ends_column = ((first.x + places) & (CELL - 1)) == CELL - 1;
    const int8 ends_row = first.y % CELL == CELL - 1 ? -1 : 0;
    const int8 sides = ((above != own) & (ends_column | opens_ring) & 1 << TOP) |
                       ((below != own) & (ends_column | opens_hole) & 1 << BOTTOM) |
                       (ends_row & ((is_left & 1 << LEFT) | (is_right & 1 << RIGHT)));
    const uint8 eight = as_uint8(sides & (own != 0)) << as_uint8(SIDES * places);
    const uint4 four = eight.lo | eight.hi;
    return four.x | four.y | four.z | four.w;
}

#define PICTURE global const uint *pixels, int2 size, global uint *words

kernel void mark_posts(PICTURE, global uint *counts) {
    const uint word = get_global_id(0);
    const int2 first = first_pixel(word, size);
    if (first.y >= size.y)
        return;
    const uint bits = find_posts((piece_map){pixels, size}, first);
    words[word] = bits;
    counts[word] = popcount(bits);
}

kernel void list_posts(PICTURE, global const uint *before, global post *posts) {
    const uint word = get_global_id(0);
    const int2 first = first_pixel(word, size);
    if (first.y >= size.y)
        return;
    uint number = before[word];
    for (uint bits = words[word]; bits; bits &= bits - 1)
        posts[number++].side_of_pixel =
            (uint)(first.y * size.x + first.x) * SIDES + lowest_bit(bits);
}

// Moves on to the next post, and counts the cracks that turn. Their ends go to `points`, if given.
IMCL_INLINE uint follow(piece_map pieces, global const uint *words, crack *own,
                        global int2 *points) {
    const uint piece = piece_at(pieces, own->at);
    uint turns = 0;
    do {
        const crack next = successor_of(pieces, piece, *own);
        if (points && next.side != own->side)
            points[turns] = end_of(*own);
        turns += next.side != own->side;
        *own = next;
    } while (!(words[word_of(*own, pieces.size)] & bit_of(*own)));
    return turns;
}

IMCL_INLINE crack crack_of(post own, int2 size) {
    const uint pixel = own.side_of_pixel / SIDES;
    return (crack){(int2)(pixel % size.x, pixel / size.x), own.side_of_pixel % SIDES};
}

kernel void link_posts(PICTURE, global const uint *before, global post *posts, global link *links,
                       uint count) {
    const uint number = get_global_id(0);
    if (get_global_id(0) >= count)
        return;
    crack end = crack_of(posts[number], size);
    const uint turns = follow((piece_map){pixels, size}, words, &end, 0), word = word_of(end, size);
    const uint successor = before[word] + popcount(words[word] & (bit_of(end) - 1));
    posts[number].successor = successor;
    posts[number].turns = turns;
    links[number] = (link){successor, turns, number, 0};
}

kernel void place_ring_points(PICTURE, global int2 *points, global const post *posts,
                              global const link *links, uint count) {
    const uint number = get_global_id(0);
    if (get_global_id(0) >= count || !posts[number].turns)
        return;
    crack start = crack_of(posts[number], size);
    follow((piece_map){pixels, size}, words, &start, points + first_point_of(links, number));
}
