// Packs a mask into a bitmap, one word for each item.
//
// AXIS_X, _Y and _Z order the mask's axes. Items go down BAND rows before they move along them.
#include "imcl/common/pack.cl"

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

// Sets the bits of the non-zero pixels or, with `flip` all ones, of the zero pixels; or OF_RIMS.
kernel void pack_mask(IMCL_IMAGE(input), global uint *bitmap, uint flip) {
    const imcl_image mask = IMCL_OPEN_AXES(input, AXIS_X, AXIS_Y, AXIS_Z);
    const int4 size = {mask.size[0], mask.size[1], mask.size[2], 0};
    const uint words = words_per_row(size), height = size.y;
    const uint column = get_global_id(0) / BAND, band = column / words, word = column % words;
    const uint row = band * BAND + get_global_id(0) % BAND, z = row / height, y = row % height;
    if (z >= size.z)
        return;

    global const uchar *first = IMCL_ADDRESS(mask, word * WORD_BITS, y, z);
    const uint inside = bits_inside(size, word);
    const packed_word packed = pack_word(first, mask.stride[0], popcount(inside));
    const uint bits =
        OF_RIMS ? rims_of(packed, first, mask.stride[0], inside, word > 0, word + 1 < words)
                : packed.set;
    bitmap[word_index(size, word, y, z)] = (bits ^ flip) & inside;
}
