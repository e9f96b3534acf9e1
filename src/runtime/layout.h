#ifndef IMCL_RUNTIME_LAYOUT_H
#define IMCL_RUNTIME_LAYOUT_H

#include "imcl/status.h"
#include "runtime/types.h"

// Bytes from `first` up to `end`, counted from pixel (0, 0, 0).
typedef struct imcl_span {
    int64_t first, end;
} imcl_span;

typedef struct imcl_size_text {
    char text[64];
} imcl_size_text;

// Everything below this check may assume that sums and products of a layout do not overflow.
imcl_status imcl_layout_check(const imcl_layout *layout);

// Lists the axes, with those longer than one voxel first and in order, and returns their number.
int imcl_layout_long_axes(const imcl_layout *layout, int axes[3]);
// These three count the channels as axis IMCL_CHANNELS.
enum { IMCL_CHANNELS = 3 };
int64_t imcl_size_along(const imcl_layout *layout, int axis);
int64_t imcl_stride_along(const imcl_layout *layout, int axis);
// Lists the axes that lead to other bytes, by the rising size of their strides, and returns their
// number. The others follow, in order.
int imcl_layout_order(const imcl_layout *layout, int axes[4]);
int64_t imcl_layout_longest(const imcl_layout *layout);
imcl_span imcl_layout_span(const imcl_layout *layout);
imcl_layout imcl_layout_packed(const imcl_layout *layout);
// The layout with its gaps closed. Its axes keep their order and direction in memory, and a stride
// of 0 stays 0, so an image with no gaps keeps its layout.
imcl_layout imcl_layout_compact(const imcl_layout *layout);
bool imcl_layout_is_packed(const imcl_layout *layout);
bool imcl_layout_is_aligned(const imcl_layout *layout, int64_t offset);
// "512x512x300"
imcl_size_text imcl_layout_size_text(const imcl_layout *layout);

// These two may give a false alarm for tangled strides, but never miss an overlap.
bool imcl_layout_overlaps_itself(const imcl_layout *layout);
// `b` starts `distance` bytes after `a`.
bool imcl_layouts_overlap(const imcl_layout *a, const imcl_layout *b, int64_t distance);

#endif
