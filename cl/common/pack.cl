// Packs a row's pixels into a word of bits.
//
// PIXEL is the unsigned type as wide as the mask's. A float is tested by its bits less the sign, so
// no fp64 is needed, and denormals are not flushed.
#ifndef IMCL_COMMON_PACK_CL
#define IMCL_COMMON_PACK_CL

#include "imcl/common/bitmap.cl"
#include "imcl/common/loops.cl"
#include "imcl/common/memory.cl"

typedef struct {
    uint set;     // the pixel is not zero
    uint changed; // its bits differ from those of the one before it, or of zero for the first
    PIXEL last;
} packed_word;

IMCL_INLINE bool is_set(PIXEL pixel) {
    return (PIXEL)(pixel << IS_FLOAT) != 0;
}

IMCL_INLINE void pack_pixel(packed_word *word, PIXEL pixel, int bit) {
    word->set |= (uint)is_set(pixel) << bit;
    word->changed |= (uint)(pixel != word->last) << bit;
    word->last = pixel;
}

#ifdef __SSE2__
IMCL_INLINE uint bits_of(char16 truths) {
    return __builtin_ia32_pmovmskb128(truths);
}

// Its two halves may overlap.
#define LEAST_ADJACENT 16

IMCL_INLINE void pack_adjacent(packed_word *word, global const PIXEL *first, int count) {
    typedef IMCL_JOIN(PIXEL, 16) pixels;
    UNROLLED (i, 2) {
        const int bit = i * (count - 16);
        const pixels own = VECTOR_AT(pixels, first + bit);
        const PIXEL last = bit ? first[bit - 1] : 0;
        word->set |= bits_of(convert_char16(own << IS_FLOAT != (PIXEL)0)) << bit;
        word->changed |= bits_of(convert_char16(own != (pixels)(last, own.lo, own.s89ab, own.scde)))
                         << bit;
    }
    word->last = first[count - 1];
}
#else
#define LEAST_ADJACENT WORD_BITS
#define PER_LONG (8 / sizeof(PIXEL))

// Eight bytes take one multiplication, which gathers the top bit of each.
IMCL_INLINE uint nonzero_bytes(ulong bytes) {
    const ulong low = 0x7F7F7F7F7F7F7F7FUL;
    return ((((bytes & low) + low) | bytes) & ~low) * 0x0002040810204081UL >> 56;
}

IMCL_INLINE void pack_long(packed_word *word, ulong pixels, int bit) {
    if (sizeof(PIXEL) == 1) {
        word->set |= nonzero_bytes(pixels) << bit;
        word->changed |= nonzero_bytes(pixels ^ (pixels << 8 | word->last)) << bit;
        word->last = pixels >> 56;
        return;
    }
#pragma unroll
    for (int i = 0; i < PER_LONG; i++)
        pack_pixel(word, pixels >> (8 * sizeof(PIXEL) * i), bit + i);
}

IMCL_INLINE void pack_adjacent(packed_word *word, global const PIXEL *first, int count) {
    UNROLLED (i, WORD_BITS / (2 * PER_LONG)) {
        const ulong2 block = VECTOR_AT(ulong2, first + 2 * PER_LONG * i);
        pack_long(word, block.x, 2 * PER_LONG * i);
        pack_long(word, block.y, 2 * PER_LONG * i + PER_LONG);
    }
}
#endif

// Reads `count` pixels, at most WORD_BITS.
IMCL_INLINE packed_word pack_word(global const uchar *first, long stride, int count) {
    packed_word word = {0, 0, 0};
    if (count >= LEAST_ADJACENT && stride == sizeof(PIXEL) &&
        (IMCL_IS_CPU || (size_t)first % sizeof(ulong2) == 0)) {
        pack_adjacent(&word, (global const PIXEL *)first, count);
        return word;
    }
#pragma unroll 8
    for (int i = 0; i < count; i++)
        pack_pixel(&word, *(global const PIXEL *)(first + i * stride), i);
    return word;
}

#endif
