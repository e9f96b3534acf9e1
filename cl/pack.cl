// Packs a mask into a bitmap, one word for each item.
//
// PIXEL is the unsigned type as wide as the mask's. A float is tested by its bits less the sign, so
// no fp64 is needed, and denormals are not flushed.
// AXIS_X, _Y and _Z order its axes. Items go down BAND rows before they move along them.
#include "imcl/common/bitmap.cl"
#include "imcl/common/image.cl"

IMCL_INLINE uint is_set(PIXEL pixel) {
    return (PIXEL)(pixel << IS_FLOAT) != 0;
}

#define PER_LONG (8 / sizeof(PIXEL))

IMCL_INLINE uint pack_long(ulong pixels) {
    uint bits = 0;
#pragma unroll
    for (int i = 0; i < PER_LONG; i++)
        bits |= is_set(pixels >> (8 * sizeof(PIXEL) * i)) << i;
    return bits;
}

IMCL_INLINE uint pack_aligned(global const ulong2 *blocks) {
    uint bits = 0;
#pragma unroll
    for (int i = 0; i < WORD_BITS / (2 * PER_LONG); i++) {
        const ulong2 block = blocks[i];
        bits |= (pack_long(block.x) | pack_long(block.y) << PER_LONG) << (2 * PER_LONG * i);
    }
    return bits;
}

IMCL_INLINE uint pack_strided(global const uchar *first, long stride, int count) {
    uint bits = 0;
#pragma unroll 8
    for (int i = 0; i < count; i++)
        bits |= is_set(*(global const PIXEL *)(first + i * stride)) << i;
    return bits;
}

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
    const bool is_aligned =
        inside == ~0u && mask.stride[0] == sizeof(PIXEL) && (size_t)first % sizeof(ulong2) == 0;
    const uint bits = is_aligned ? pack_aligned((global const ulong2 *)first)
                                 : pack_strided(first, mask.stride[0], popcount(inside));
    bitmap[word_index(size, word, y, z)] = (bits ^ flip) & inside;
}
