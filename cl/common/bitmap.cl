// A bitmap holds one bit for each voxel, in words of 32 along x, lowest x in the lowest bit.
// Words lie with y fastest, then x, then z, since a tile reads one word from each of many rows.
// `size` is the image's, in voxels.
#ifndef IMCL_COMMON_BITMAP_CL
#define IMCL_COMMON_BITMAP_CL

#include "imcl/common/image.cl"

#define WORD_BITS 32

IMCL_INLINE uint words_per_row(int4 size) {
    return ((uint)size.x + WORD_BITS - 1) / WORD_BITS;
}

IMCL_INLINE uint word_index(int4 size, uint word, uint y, uint z) {
    return (z * words_per_row(size) + word) * size.y + y;
}

// The bits of a word that lie inside the image.
IMCL_INLINE uint bits_inside(int4 size, uint word) {
    const uint remaining = (uint)size.x - word * WORD_BITS;
    return remaining >= WORD_BITS ? ~0u : (1u << remaining) - 1;
}

// Both need a bit to be set.
IMCL_INLINE int highest_bit(uint bits) {
    return WORD_BITS - 1 - (int)clz(bits);
}

IMCL_INLINE int lowest_bit(uint bits) {
#if IMCL_IS_CPU
    return __builtin_ctz(bits);
#else
    return highest_bit(bits & -bits);
#endif
}

// Clears one of the set bits, whichever is quicker, and returns its place.
IMCL_INLINE int take_bit(uint *bits) {
#if IMCL_IS_CPU
    const int bit = lowest_bit(*bits);
    *bits &= *bits - 1;
#else
    const int bit = highest_bit(*bits);
    *bits ^= 1u << bit;
#endif
    return bit;
}

#endif
