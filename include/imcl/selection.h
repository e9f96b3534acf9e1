// Dropping and renumbering the labels of a label image.
#ifndef IMCL_SELECTION_H
#define IMCL_SELECTION_H

#include "imcl/image.h"

typedef struct imcl_select_params {
    size_t struct_size;
    uint64_t min_voxels, max_voxels; // a label with fewer or more is dropped
    bool drop_edge;        // and one that reaches either end of an axis longer than one voxel
    uint64_t keep_largest; // of the rest, only this many stay; in a tie, the lower label
    bool renumber;         // those that stay become 1, 2 and so on, in their old order
} imcl_select_params;

#define IMCL_SELECT_DEFAULTS                                                                       \
    { sizeof(imcl_select_params), 0, UINT64_MAX, false, UINT64_MAX, true }

// Copies `labels` to `selected`, with 0 for the labels that are dropped. The images stay on the
// device; the call waits to learn how many labels there are.
//
// labels    as for imcl_measure_labels, whose limits apply
// selected  one channel; it may overlap `labels`. Any integer type, or without `renumber` the same.
// count     gets the number of labels that stay, or is NULL
//
// If the type cannot number them, the status is IMCL_ERROR_OVERFLOW, `count` is set, and `selected`
// is left as it was.
IMCL_API imcl_status imcl_select_labels(imcl_image *labels, imcl_image *selected, uint64_t *count,
                                        const imcl_select_params *params);

#endif
