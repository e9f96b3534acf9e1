// Links each word of the site bitmap to the nearest sites outside it.
//
// A row is cut into pieces, and a piece into spans: one for each of the TEAM items that share it.
// An item learns from its team-mates what lies beyond its span's ends. A row of several pieces
// takes two launches, and the first only notes each piece's first and last site in `piece_ends`.
#include "imcl/distance/sites.cl"

// Word w of the row is at base + w * step.
typedef struct {
    uint base, step;
    int begin, end;
} span;

IMCL_INLINE int last_site(uint bits, int word, int otherwise) {
    return bits ? word * WORD_BITS + highest_bit(bits) : otherwise;
}

IMCL_INLINE int first_site(uint bits, int word, int otherwise) {
    return bits ? word * WORD_BITS + lowest_bit(bits) : otherwise;
}

typedef struct {
    int first, last;
} ends;

IMCL_INLINE ends ends_of(span span, global const uint *bitmap) {
    ends found = {NONE_AFTER, NONE_BEFORE};
    for (int word = span.begin; word < span.end; word++) {
        const uint bits = bitmap[span.base + word * span.step];
        found.first = min(found.first, first_site(bits, word, found.first));
        found.last = last_site(bits, word, found.last);
    }
    return found;
}

// Where no site is known yet, looks for one among `all` the ends on that side of number `own`.
// It is a macro because they may be local or global.
#define LOOK_AROUND(all, pitch, own, count, previous, next)                                        \
    do {                                                                                           \
        for (int other = (own)-1; other >= 0 && previous == NONE_BEFORE; other--)                  \
            previous = (all)[other * (pitch)].last;                                                \
        for (int other = (own) + 1; other < (count) && next == NONE_AFTER; other++)                \
            next = (all)[other * (pitch)].first;                                                   \
    } while (0)

IMCL_INLINE void write_links(span span, global const uint *restrict bitmap, int previous, int next,
                             global int *restrict before, global int *restrict after) {
#pragma unroll 4
    for (int up = span.begin, down = span.end - 1; up < span.end; up++, down--) {
        const uint rising = span.base + up * span.step, falling = span.base + down * span.step;
        before[rising] = previous;
        after[falling] = next;
        previous = last_site(bitmap[rising], up, previous);
        next = first_site(bitmap[falling], down, next);
    }
}

// With `flip` set, the sites and the other voxels first change places.
kernel __attribute__((reqd_work_group_size(ROWS, TEAM, 1))) void
distance_link(global uint *bitmap, global int *before, global int *after, global ends *piece_ends,
              int4 size, int pieces, int only_notes, int flip) {
    const size_t slot = get_local_id(0);
    const int member = get_local_id(1);
    const uint group = get_group_id(0), piece = group % pieces;
    const uint row = group / pieces * ROWS + slot, z = row / size.y;
    const int words = z < size.z ? words_per_row(size) : 0;
    const int share = (words + pieces * TEAM - 1) / (pieces * TEAM);
    const int begin = min((int)(piece * TEAM + member) * share, words);
    const span span = {word_index(size, 0, row % size.y, z), size.y, begin,
                       min(begin + share, words)};

    for (int word = span.begin; flip && word < span.end; word++)
        bitmap[span.base + word * span.step] ^= bits_inside(size, word);

    int previous = NONE_BEFORE, next = NONE_AFTER;
    const ends own = TEAM > 1 || only_notes ? ends_of(span, bitmap) : (ends){0, 0};
#if TEAM > 1
    local ends span_ends[TEAM * ROWS];
    span_ends[member * ROWS + slot] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    LOOK_AROUND(span_ends + slot, ROWS, member, TEAM, previous, next);
#endif
    if (words == 0)
        return;
    if (only_notes) {
        if (member == 0)
            piece_ends[row * pieces + piece].first = min(own.first, next);
        if (member == TEAM - 1)
            piece_ends[row * pieces + piece].last = max(own.last, previous);
        return;
    }
    LOOK_AROUND(piece_ends + row * pieces, 1, (int)piece, pieces, previous, next);
    write_links(span, bitmap, previous, next, before, after);
}
