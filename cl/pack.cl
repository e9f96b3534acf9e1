// Packs a mask into a bitmap, one word for each item.
//
// AXIS_X, _Y and _Z order the mask's axes. Items go down BAND rows before they move along them.
#include "imcl/common/pack.cl"

// Sets the bits of the non-zero pixels or, with `flip` all ones, of the zero pixels.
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
    const uint bits = pack_word(first, mask.stride[0], popcount(inside)).set;
    bitmap[word_index(size, word, y, z)] = (bits ^ flip) & inside;
}
