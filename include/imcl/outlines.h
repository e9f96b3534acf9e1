// The labels of a 2D image as polygons with holes.
#ifndef IMCL_OUTLINES_H
#define IMCL_OUTLINES_H

#include "imcl/contours.h"

// A closed line along the edges of pixels. Pixel (x, y) has the corners (x, y) to (x + 1, y + 1).
// It never touches itself, and touches others of its label only at corners.
typedef struct imcl_ring {
    int64_t label; // cast it back if the labels are u64
    bool is_hole;
    size_t count;
    // Where it turns; the first is not repeated. With y down, the label lies to the right, so the
    // signed area is negative for a hole. They last as long as the outlines.
    const imcl_point *points;
} imcl_ring;

typedef struct imcl_outlines imcl_outlines;

// Finds a polygon for each piece of each label but 0, and waits for them. The pixels of a piece are
// joined through their edges.
//
// labels  one slice, with one channel of any integer type
//
// Limit: under 2^30 pixels, with each row rounded up to a multiple of 32.
IMCL_API imcl_status imcl_find_outlines(imcl_image *labels, imcl_outlines **outlines);
// NULL is allowed.
IMCL_API void imcl_outlines_release(imcl_outlines *outlines);

IMCL_API size_t imcl_outlines_count(const imcl_outlines *outlines);
// Rings are in rising order of label, and then in the raster order of their pieces. Each outer ring
// is followed by its holes. Past the end this gives one whose count is 0.
IMCL_API imcl_ring imcl_outlines_at(const imcl_outlines *outlines, size_t index);

#endif
