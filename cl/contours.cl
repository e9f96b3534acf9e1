// Marks the contour pixels of a 2D image of LABELs. The host lists them in raster order and sorts
// the list by label, stably. A KEY is a label widened to 32 or 64 bits.
#include "imcl/common/image.cl"

// tally in src/ops/contours.c.
typedef struct {
    uint count;
    uint key_bits[2];
} tally;

typedef struct {
    LABEL left, middle, right;
} three;

IMCL_INLINE three three_at(const imcl_image *image, long x, long y) {
    if (y < 0 || y >= image->size[1])
        return (three){0, 0, 0};
    return (three){x > 0 ? IMCL_PIXEL(LABEL, *image, x - 1, y, 0) : 0,
                   IMCL_PIXEL(LABEL, *image, x, y, 0),
                   x + 1 < image->size[0] ? IMCL_PIXEL(LABEL, *image, x + 1, y, 0) : 0};
}

IMCL_INLINE bool is_on_contour(three above, three row, three below) {
    const LABEL own = row.middle;
    const bool across = row.left == own & row.right == own;
    const bool down = above.middle == own & below.middle == own;
    const bool falling = above.left == own & below.right == own;
    const bool rising = below.left == own & above.right == own;
    return own != 0 & (WANTS_CORNERS ? !(across | down | falling | rising) : !(across & down));
}

// Each item goes down a strip of ROWS pixels.
kernel void mark_contours(IMCL_IMAGE(input), global uchar *marks, global tally *found) {
    const imcl_image labels = IMCL_OPEN(input);
    const uint width = labels.size[0], item = get_global_id(0);
    const long x = item % width, top = (long)(item / width) * ROWS;
    if (get_global_id(0) == 0)
        *found = (tally){0};
    three above = three_at(&labels, x, top - 1), row = three_at(&labels, x, top);
#pragma unroll
    for (int i = 0; i < ROWS; i++) {
        const three below = three_at(&labels, x, top + i + 1);
        if (top + i < labels.size[1])
            marks[(top + i) * width + x] = is_on_contour(above, row, below);
        above = row;
        row = below;
    }
}

kernel void read_contour_labels(IMCL_IMAGE(input), global const uint *pixels, uint count,
                                global KEY *keys, global uint *order, global tally *found) {
    const imcl_image labels = IMCL_OPEN(input);
    const uint point = get_global_id(0), width = labels.size[0];
    if (get_global_id(0) >= count)
        return;
    const KEY key = IMCL_PIXEL(LABEL, labels, pixels[point] % width, pixels[point] / width, 0);
    keys[point] = key;
    order[point] = point;
    volatile global uint *key_bits = found->key_bits;
    for (int i = 0; i < sizeof(KEY) / sizeof(uint); i++)
        if ((uint)((ulong)key >> 32 * i) & ~key_bits[i])
            atomic_or(&key_bits[i], (ulong)key >> 32 * i);
}

kernel void place_contour_points(global const uint *pixels, uint width, global const KEY *keys,
                                 global const uint *order, uint count, global int2 *points,
                                 global uchar *is_first) {
    const size_t place = get_global_id(0);
    if (place >= count)
        return;
    const uint point = order[place];
    points[place] = (int2)(pixels[point] % width, pixels[point] / width);
    is_first[place] = place == 0 || keys[order[place - 1]] != keys[point];
}

// Each contour's label, and the place of its first point.
kernel void describe_contours(global const KEY *keys, global const uint *order,
                              global const uint *firsts, uint count, global long2 *contours) {
    if (get_global_id(0) >= count)
        return;
    const uint first = firsts[get_global_id(0)];
    contours[get_global_id(0)] = (long2)((LABEL)keys[order[first]], first);
}
