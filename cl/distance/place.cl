// Where a tile lies in the image. Its lines run along axis ALONG, and are neighbours along ACROSS.
#ifndef IMCL_DISTANCE_PLACE_CL
#define IMCL_DISTANCE_PLACE_CL

#include "imcl/common/image.cl"

#define THIRD (3 - ALONG - ACROSS)
#define IMAGE_AXIS(axis) ((axis) == 0 ? AXIS_X : (axis) == 1 ? AXIS_Y : AXIS_Z)
// Whether the lines run along the image's own x, where their voxels may be adjacent.
#define IS_CONTIGUOUS (ALONG < 2 && IMAGE_AXIS(ALONG) == 0)

typedef struct {
    int first_line, third;
    int length, line_count; // as far as they lie in the image
} place;

IMCL_INLINE place place_of(uint index, int4 size) {
    const int sizes[3] = {size.x, size.y, size.z};
    const uint tiles_across = (uint)(sizes[ACROSS] + LINES - 1) / LINES;
    // Tiles that are neighbours in memory should run together, and share its pieces in the cache.
    const bool is_third_nearer = IMAGE_AXIS(THIRD) < IMAGE_AXIS(ACROSS);
    const int first_line = (is_third_nearer ? index / sizes[THIRD] : index % tiles_across) * LINES;
    const int third = is_third_nearer ? index % sizes[THIRD] : index / tiles_across;
    return (place){first_line, third, sizes[ALONG], sizes[ACROSS] - first_line};
}

IMCL_INLINE int coordinate(place place, int line, int position, int axis) {
    return axis == ALONG ? position : axis == ACROSS ? place.first_line + line : place.third;
}

IMCL_INLINE global uchar *address(const imcl_image *image, place place, int line, long position) {
    return image->origin + place.third * image->stride[THIRD] +
           (place.first_line + line) * image->stride[ACROSS] + position * image->stride[ALONG];
}

// A signed transform runs twice. The second run, with IS_INSIDE set, stores only at voxels that are
// not its sites, and marks its carries with the top bit to tell them from the first run's results.
#define INSIDE_MARK ((CARRY)IS_INSIDE << (8 * sizeof(CARRY) - 1))

#endif
