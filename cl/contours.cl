// Marks the contour pixels of a 2D image of LABELs. The host lists them in raster order and sorts
// the list by label, stably.
#include "imcl/common/memory.cl"
#include "imcl/common/simd.cl"

// SIMD pixels of a row. Several are adjacent in memory.
typedef WIDE(LABEL) run;

typedef struct {
    run left, middle, right;
} three;

IMCL_INLINE run run_at(const imcl_image *image, long x, long y) {
    if (SIMD > 1 && x >= 0 && x + SIMD <= image->size[0])
        return UNALIGNED(global, run, IMCL_ADDRESS(*image, x, y, 0));
    LABEL own[SIMD];
    for (int i = 0; i < SIMD; i++)
        own[i] = (uint)(x + i) < (uint)image->size[0] ? IMCL_PIXEL(LABEL, *image, x + i, y, 0) : 0;
    return WIDE_LOAD(own);
}

IMCL_INLINE three three_at(const imcl_image *image, long x, long y) {
    if (y < 0 || y >= image->size[1])
        return (three){(run)0, (run)0, (run)0};
    return (three){run_at(image, x - 1, y), run_at(image, x, y), run_at(image, x + 1, y)};
}

IMCL_INLINE WIDE(uchar) are_on_contour(three above, three row, three below) {
#define LIE_BETWEEN(a, b) (a == row.middle & b == row.middle)
#define ACROSS LIE_BETWEEN(row.left, row.right)
#define DOWN LIE_BETWEEN(above.middle, below.middle)
#define SLANTED (LIE_BETWEEN(above.left, below.right) | LIE_BETWEEN(below.left, above.right))
    return WIDE(convert_uchar)(row.middle != (run)0 &
                               !(WANTS_CORNERS ? ACROSS | DOWN | SLANTED : ACROSS & DOWN));
}

IMCL_INLINE void write_marks(global uchar *first, long room, WIDE(uchar) marks) {
    if (SIMD == 1 || room >= SIMD)
        UNALIGNED(global, WIDE(uchar), first) = marks;
    else
        for (int i = 0; i < room; i++)
            first[i] = ((const uchar *)&marks)[i];
}

// Each item goes down a strip of ROWS runs.
kernel void mark_contours(IMCL_IMAGE(input), global uchar *marks) {
    const imcl_image labels = IMCL_OPEN(input);
    const uint width = labels.size[0], strips = (width + SIMD - 1) / SIMD, item = get_global_id(0);
    const long x = item % strips * SIMD, top = (long)(item / strips) * ROWS;
    three above = three_at(&labels, x, top - 1), row = three_at(&labels, x, top);
#pragma unroll(SIMD == 1 ? ROWS : 1)
    for (int i = 0; i < ROWS; i++) {
        const three below = three_at(&labels, x, top + i + 1);
        if (top + i < labels.size[1])
            write_marks(marks + (top + i) * width + x, width - x,
                        are_on_contour(above, row, below));
        above = row;
        row = below;
    }
}

kernel void read_contour_labels(IMCL_IMAGE(input), global const uint *pixels, uint count,
                                global LABEL *keys, global uint *order) {
    const imcl_image labels = IMCL_OPEN(input);
    const uint point = get_global_id(0), width = labels.size[0];
    if (get_global_id(0) >= count)
        return;
    keys[point] = IMCL_PIXEL(LABEL, labels, pixels[point] % width, pixels[point] / width, 0);
    order[point] = point;
}

kernel void place_contour_points(global const uint *pixels, uint width, global const LABEL *keys,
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
kernel void describe_contours(global const LABEL *keys, global const uint *order,
                              global const uint *firsts, uint count, global long2 *contours) {
    if (get_global_id(0) >= count)
        return;
    const uint first = firsts[get_global_id(0)];
    contours[get_global_id(0)] = (long2)(keys[order[first]], first);
}
