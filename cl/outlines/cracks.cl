// A crack is a side of a pixel whose neighbour there lies in another piece. Sides are numbered
// clockwise from the top, and run with their pixel to the right.
#ifndef IMCL_OUTLINES_CRACKS_CL
#define IMCL_OUTLINES_CRACKS_CL

#include "imcl/common/image.cl"

enum { TOP, RIGHT, BOTTOM, LEFT, SIDES };

typedef struct {
    global const uint *pixels;
    int2 size;
} piece_map;

typedef struct {
    int2 at;
    uint side;
} crack;

IMCL_INLINE uint piece_at(piece_map pieces, int2 at) {
    const bool is_inside = (uint)at.x < pieces.size.x && (uint)at.y < pieces.size.y;
    return is_inside ? pieces.pixels[at.y * pieces.size.x + at.x] : 0;
}

IMCL_INLINE int2 heading_of(uint side) {
    return (int2)((side == TOP) - (side == BOTTOM), (side == RIGHT) - (side == LEFT));
}

// A crack turns left if it can. So where a piece touches itself at a corner, the two rings part,
// and neither touches itself.
IMCL_INLINE crack successor_of(piece_map pieces, uint piece, crack own) {
    const uint leftward = (own.side + SIDES - 1) % SIDES;
    const int2 ahead = own.at + heading_of(own.side), diagonal = ahead + heading_of(leftward);
    const bool goes_on = piece_at(pieces, ahead) == piece;
    if (piece_at(pieces, diagonal) == piece)
        return (crack){diagonal, leftward};
    return goes_on ? (crack){ahead, own.side} : (crack){own.at, (own.side + 1) % SIDES};
}

// The corner of its pixel that it runs to.
IMCL_INLINE int2 end_of(crack own) {
    return own.at +
           (int2)(own.side == TOP || own.side == RIGHT, own.side == RIGHT || own.side == BOTTOM);
}

#endif
