// The contour pixels of each label of a 2D label image.
#ifndef IMCL_CONTOURS_H
#define IMCL_CONTOURS_H

#include "imcl/image.h"

typedef enum imcl_contour_kind {
    // Those with a face neighbour that has another label, or is outside the image.
    IMCL_CONTOUR_BOUNDARY,
    // Those that do not lie between two neighbours of their own label: across, down, or along a
    // diagonal. They include every vertex of the label's convex hull.
    IMCL_CONTOUR_CORNERS,
} imcl_contour_kind;

typedef struct imcl_contours_params {
    size_t struct_size;
    imcl_contour_kind kind;
} imcl_contours_params;

#define IMCL_CONTOURS_DEFAULTS                                                                     \
    { sizeof(imcl_contours_params), IMCL_CONTOUR_BOUNDARY }

typedef struct imcl_point {
    int32_t x, y;
} imcl_point;

typedef struct imcl_contour {
    int64_t label; // cast it back if the labels are u64
    size_t count;
    const imcl_point *points; // in raster order; they last as long as the contours
} imcl_contour;

typedef struct imcl_contours imcl_contours;

// Finds a contour for each label that is present, except 0, and waits for them.
//
// labels  one slice, with one channel of any integer type
//
// Limits: 4e9 pixels, and 2^31 along an axis.
IMCL_API imcl_status imcl_find_contours(imcl_image *labels, imcl_contours **contours,
                                        const imcl_contours_params *params);
// NULL is allowed.
IMCL_API void imcl_contours_release(imcl_contours *contours);

IMCL_API size_t imcl_contours_count(const imcl_contours *contours);
// Contours are in rising order of label. Past the end this gives one whose count is 0.
IMCL_API imcl_contour imcl_contours_at(const imcl_contours *contours, size_t index);

#endif
