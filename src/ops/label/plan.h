// How an image is cut into words, tiles and chunks: see cl/label/runs.cl.
#ifndef IMCL_OPS_LABEL_PLAN_H
#define IMCL_OPS_LABEL_PLAN_H

#include "imcl/label.h"
#include "runtime/context.h"

// word_grid in cl/label/runs.cl.
typedef struct imcl_label_grid {
    cl_uint size[3], words, plane;
} imcl_label_grid;

// What follows from the image and the params.
typedef struct imcl_label_plan {
    int axes[3], axis_count; // those longer than one voxel come first, and count
    bool is_turned;          // the longest comes first instead: see cl/label/turned.cl
    int reach;
    bool by_value;
    imcl_label_grid grid;
    bool has_whole_quads;       // in each row
    int word_voxels, word_runs; // the most in a word
    size_t word_bytes;          // of its stored runs, and of its mark
    int few_columns, last_runs; // or 0
    size_t slots;               // for the nodes' parents
    uint64_t most_components;
} imcl_label_plan;

// What follows from the device too.
typedef struct imcl_label_shapes {
    int group, tile[3], shares, chunk, paint_words, span;
    int levels, sibling_bits; // see cl/label/tally.cl
    int64_t tiles, seam_items, chunks, tally_entries;
} imcl_label_shapes;

imcl_status imcl_label_make_plan(const imcl_layout *mask, const imcl_label_params *params,
                                 imcl_label_plan *plan);

imcl_label_shapes imcl_label_make_shapes(const imcl_context *context, const imcl_label_plan *plan);

#endif
