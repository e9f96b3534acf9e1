// Links each word of the site bitmap to the nearest sites outside it.
//
// A row is cut into pieces, and a piece into spans: one for each of the TEAM items that share it.
// An item learns from its team-mates what lies beyond its span's ends. A row of several pieces
// takes two launches, and the first only notes each piece's first and last site in `piece_ends`.
#include "imcl/distance/sites.cl"

#define ROWS (GROUP / TEAM)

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

// The span's first and last site.
IMCL_INLINE int2 ends_of(span span, global const uint *bitmap) {
    int first = NONE_AFTER, last = NONE_BEFORE;
#pragma unroll 4
    for (int word = span.begin; word < span.end; word++) {
        const uint bits = bitmap[span.base + word * span.step];
        first = min(first, first_site(bits, word, first));
        last = last_site(bits, word, last);
    }
    return (int2)(first, last);
}

// Where no site is known yet, looks for one among the `ends` on that side of number `own`.
#define LOOK_AROUND(ends, own, count, previous, next)                                              \
    for (int other = (own)-1; other >= 0 && previous == NONE_BEFORE; other--)                      \
        previous = (ends)[other].y;                                                                \
    for (int other = (own) + 1; other < (count) && next == NONE_AFTER; other++)                    \
    next = (ends)[other].x

// With `flip` set, the sites and the other voxels first change places.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
distance_link(global uint *restrict bitmap, global int *restrict before, global int *restrict after,
              global int2 *restrict piece_ends, int4 size, int pieces, int only_notes, int flip) {
    const int slot = get_local_id(0) % ROWS, member = get_local_id(0) / ROWS;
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
#if TEAM > 1
    local int2 span_ends[ROWS][TEAM + 1]; // one spare, to spread the rows over the banks
    span_ends[slot][member] = ends_of(span, bitmap);
    barrier(CLK_LOCAL_MEM_FENCE);
    LOOK_AROUND(span_ends[slot], member, TEAM, previous, next);
    if (only_notes) {
        if (member == 0)
            ((global int *)piece_ends)[2 * group] = min(span_ends[slot][member].x, next);
        if (member == TEAM - 1)
            ((global int *)piece_ends)[2 * group + 1] = max(span_ends[slot][member].y, previous);
        return;
    }
    LOOK_AROUND(piece_ends + (group - piece), (int)piece, pieces, previous, next);
#endif

#pragma unroll 4
    for (int up = span.begin, down = span.end - 1; up < span.end; up++, down--) {
        const uint rising = span.base + up * span.step, falling = span.base + down * span.step;
        before[rising] = previous;
        after[falling] = next;
        previous = last_site(bitmap[rising], up, previous);
        next = first_site(bitmap[falling], down, next);
    }
}
