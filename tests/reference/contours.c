#include "reference/convert.h"
#include "reference/regions.h"

static long double label_at(const packed_image *labels, int64_t x, int64_t y) {
    const int64_t *size = labels->layout.size;
    if (x < 0 || x >= size[0] || y < 0 || y >= size[1])
        return 0;
    return reference_load(labels->layout.type, labels->pixels, (size_t)(y * size[0] + x));
}

static bool is_on_contour(const packed_image *labels, imcl_contour_kind kind, int64_t x,
                          int64_t y) {
    static const int lines[][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    const long double own = label_at(labels, x, y);
    if (own == 0)
        return false;
    for (int i = 0; i < (kind == IMCL_CONTOUR_CORNERS ? 4 : 2); i++) {
        const bool is_between = label_at(labels, x - lines[i][0], y - lines[i][1]) == own &&
                                label_at(labels, x + lines[i][0], y + lines[i][1]) == own;
        if (is_between == (kind == IMCL_CONTOUR_CORNERS))
            return !is_between;
    }
    return kind == IMCL_CONTOUR_CORNERS;
}

static const char *points_fault(const packed_image *labels, imcl_contour_kind kind,
                                imcl_contour contour) {
    for (size_t i = 0; i < contour.count; i++) {
        const imcl_point *point = &contour.points[i];
        if (label_at(labels, point->x, point->y) !=
                reference_reported_label(labels->layout.type, contour.label) ||
            !is_on_contour(labels, kind, point->x, point->y))
            return "a point";
        if (i > 0 && (point[-1].y == point->y ? point[-1].x >= point->x : point[-1].y > point->y))
            return "the order of the points";
    }
    return contour.count ? NULL : "an empty contour";
}

// The points are right and all differ, so if their number is right too, none is missing.
const char *reference_contours_fault(const packed_image *labels, imcl_contour_kind kind,
                                     const imcl_contours *contours) {
    const imcl_type type = labels->layout.type;
    size_t missing = 0;
    for (int64_t y = 0; y < labels->layout.size[1]; y++)
        for (int64_t x = 0; x < labels->layout.size[0]; x++)
            missing += is_on_contour(labels, kind, x, y);
    for (size_t i = 0; i < imcl_contours_count(contours); i++) {
        const imcl_contour contour = imcl_contours_at(contours, i);
        const char *fault = points_fault(labels, kind, contour);
        if (fault)
            return fault;
        if (i > 0 && reference_reported_label(type, imcl_contours_at(contours, i - 1).label) >=
                         reference_reported_label(type, contour.label))
            return "the order of the labels";
        missing -= contour.count;
    }
    return missing ? "the number of points" : NULL;
}
