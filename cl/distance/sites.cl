// The first pass of the distance transform, along x, is never stored for each voxel. The sites are
// a bitmap, and each word has links to the nearest site before it and after it in its row.
#ifndef IMCL_DISTANCE_SITES_CL
#define IMCL_DISTANCE_SITES_CL

#include "imcl/common/bitmap.cl"

// Rows are at most this long. A missing site is linked as lying at least as far from any voxel.
#define FAR (1 << 29)
#define NONE_BEFORE (-FAR)
#define NONE_AFTER (2 * FAR)

typedef struct {
    uint bits;
    int start; // the x of bit 0
    int before, after;
} site_word;

typedef struct {
    global const uint *bitmap;
    global const int *before, *after;
    int4 size;
} site_map;

IMCL_INLINE site_word word_at(const site_map *sites, int x, int y, int z) {
    const uint word = (uint)x / WORD_BITS, index = word_index(sites->size, word, y, z);
    return (site_word){sites->bitmap[index], word * WORD_BITS, sites->before[index],
                       sites->after[index]};
}

IMCL_INLINE int site_at_or_before(site_word word, int x) {
    const uint bits = word.bits & (~0u >> (WORD_BITS - 1 - (x - word.start)));
    return bits ? word.start + highest_bit(bits) : word.before;
}

IMCL_INLINE int site_at_or_after(site_word word, int x) {
    const uint bits = word.bits >> (x - word.start);
    return bits ? x + lowest_bit(bits) : word.after;
}

IMCL_INLINE int nearest_site(site_word word, int x) {
    const int before = site_at_or_before(word, x), after = site_at_or_after(word, x);
    return x - before <= after - x ? before : after;
}

#endif
