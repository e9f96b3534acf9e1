// Links each word of the site bitmap to the nearest sites outside it. TEAM items share a row: each
// takes a span of words, and learns from its team-mates what lies beyond the span's ends.
#include "imcl/distance/sites.cl"

#define ROWS (GROUP / TEAM)

int last_site(uint bits, int word, int otherwise) {
    return bits ? word * WORD_BITS + highest_bit(bits) : otherwise;
}

int first_site(uint bits, int word, int otherwise) {
    return bits ? word * WORD_BITS + lowest_bit(bits) : otherwise;
}

// With `flip` set, the sites and the other voxels first change places.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
distance_link(global uint *restrict bitmap, global int *restrict before, global int *restrict after,
              int4 size, int flip) {
    const int slot = get_local_id(0) % ROWS, member = get_local_id(0) / ROWS;
    const uint row = get_group_id(0) * ROWS + slot, height = size.y, z = row / height;
    const uint base = word_index(size, 0, row % height, z);
    const int words = z < size.z ? words_per_row(size) : 0;
    const int share = (words + TEAM - 1) / TEAM;
    const int begin = min(member * share, words), end = min(begin + share, words);

    if (flip)
        for (int word = begin; word < end; word++)
            bitmap[base + word * height] ^= bits_inside(size, word);

    int previous = NONE_BEFORE, next = NONE_AFTER;
#if TEAM > 1
    local int firsts[TEAM][ROWS], lasts[TEAM][ROWS];
    int first = NONE_AFTER, last = NONE_BEFORE;
#pragma unroll 4
    for (int word = begin; word < end; word++) {
        const uint bits = bitmap[base + word * height];
        first = min(first, first_site(bits, word, first));
        last = last_site(bits, word, last);
    }
    firsts[member][slot] = first;
    lasts[member][slot] = last;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int other = member - 1; other >= 0 && previous == NONE_BEFORE; other--)
        previous = lasts[other][slot];
    for (int other = member + 1; other < TEAM && next == NONE_AFTER; other++)
        next = firsts[other][slot];
#endif

#pragma unroll 4
    for (int up = begin, down = end - 1; up < end; up++, down--) {
        const uint rising = bitmap[base + up * height], falling = bitmap[base + down * height];
        before[base + up * height] = previous;
        after[base + down * height] = next;
        previous = last_site(rising, up, previous);
        next = first_site(falling, down, next);
    }
}
