// Packs a mask into a bitmap, one word for each item, or one in each of SIMD rows.
//
// AXIS_X, _Y and _Z order the mask's axes. Items go down BAND rows before they move along them.
#include "imcl/common/memory.cl"
#include "imcl/common/pack.cl"
#include "imcl/common/simd.cl"

// The two zeros of a float are equal.
IMCL_INLINE uint differ(PIXEL a, PIXEL b) {
    return a != b && is_set(a | b);
}

// The pixels that differ from a neighbour in their row.
IMCL_INLINE uint rims_of(packed_word word, global const uchar *first, long stride, uint inside,
                         bool has_before, bool has_after) {
    const uint changed = word.changed & (word.set | word.set << 1) & inside & ~1u;
    global const uchar *before = has_before ? first - stride : first;
    const PIXEL after = has_after ? *(global const PIXEL *)(first + WORD_BITS * stride) : word.last;
    return changed | changed >> 1 |
           differ(*(global const PIXEL *)before, *(global const PIXEL *)first) |
           differ(word.last, after) << (WORD_BITS - 1);
}

IMCL_INLINE uint pack_row(const imcl_image *mask, int4 size, uint word, uint y, uint z) {
    global const uchar *first = IMCL_ADDRESS(*mask, word * WORD_BITS, y, z);
    const uint inside = bits_inside(size, word);
    const packed_word packed = pack_word(first, mask->stride[0], popcount(inside));
    return OF_RIMS ? rims_of(packed, first, mask->stride[0], inside, word > 0,
                             word + 1 < words_per_row(size))
                   : packed.set;
}

#if SIMD > 1
typedef WIDE(PIXEL) pixels;

IMCL_INLINE WIDE(uint) differ_each(pixels a, pixels b) {
    return WIDE(as_uint)(WIDE(convert_int)((a != b) & ((a | b) << (PIXEL)IS_FLOAT != (PIXEL)0)));
}

// For rows that lie side by side in memory.
IMCL_INLINE WIDE(uint) pack_rows(const imcl_image *mask, int4 size, uint word, uint y, uint z) {
#define PIXELS_AT(at) UNALIGNED(global, pixels, IMCL_ADDRESS(*mask, clamp(at, 0, size.x - 1), y, z))
    const int first = word * WORD_BITS, count = popcount(bits_inside(size, word));
    WIDE(uint) bits = 0;
    for (int i = 0; i < count; i++) {
        const pixels own = PIXELS_AT(first + i);
        bits |= 1u << i & (OF_RIMS ? differ_each(own, PIXELS_AT(first + i - 1)) |
                                         differ_each(own, PIXELS_AT(first + i + 1))
                                   : differ_each(own, (pixels)0));
    }
    return bits;
}
#endif

// Sets the bits of the non-zero pixels or, with `flip` all ones, of the zero pixels; or OF_RIMS.
kernel void pack_mask(IMCL_IMAGE(input), global uint *bitmap, uint flip) {
    const imcl_image mask = IMCL_OPEN_AXES(input, AXIS_X, AXIS_Y, AXIS_Z);
    const int4 size = {mask.size[0], mask.size[1], mask.size[2], 0};
    const uint words = words_per_row(size), height = ((uint)size.y + SIMD - 1) / SIMD;
    const uint column = get_global_id(0) / BAND, band = column / words, word = column % words;
    const uint row = band * BAND + get_global_id(0) % BAND, z = row / height,
               y = row % height * SIMD;
    if (z >= size.z)
        return;

    const uint inside = bits_inside(size, word);
    global uint *to = bitmap + word_index(size, word, y, z);
#if SIMD > 1
    if (y + SIMD <= size.y && mask.stride[1] == sizeof(PIXEL)) {
        UNALIGNED(global, WIDE(uint), to) = (pack_rows(&mask, size, word, y, z) ^ flip) & inside;
        return;
    }
#endif
    for (uint lane = 0; lane < SIMD && (SIMD == 1 || y + lane < size.y); lane++)
        to[lane] = (pack_row(&mask, size, word, y + lane, z) ^ flip) & inside;
}
