#ifndef IMCL_RUNTIME_LAYOUT_H
#define IMCL_RUNTIME_LAYOUT_H

#include "imcl/layout.h"
#include "imcl/status.h"

// Bytes from `first` up to `end`, counted from pixel (0, 0, 0).
typedef struct imcl_span {
    int64_t first, end;
} imcl_span;

typedef struct imcl_size_text {
    char text[64];
} imcl_size_text;

// The unsigned type of the same width.
imcl_type imcl_type_bits(imcl_type type);
// An integer type of under 32 bits becomes u32 or i32.
imcl_type imcl_type_widened(imcl_type type);
bool imcl_type_is_float(imcl_type type);
// Floats are signed too.
bool imcl_type_is_signed(imcl_type type);
// Of an integer type.
uint64_t imcl_type_max(imcl_type type);

// Everything below this check may assume that sums and products of a layout do not overflow.
imcl_status imcl_layout_check(const imcl_layout *layout);

// Lists the axes, with those longer than one voxel first and in order, and returns their number.
int imcl_layout_long_axes(const imcl_layout *layout, int axes[3]);
imcl_span imcl_layout_span(const imcl_layout *layout);
imcl_layout imcl_layout_packed(const imcl_layout *layout);
bool imcl_layout_is_packed(const imcl_layout *layout);
bool imcl_layout_is_aligned(const imcl_layout *layout, int64_t offset);
// "512x512x300"
imcl_size_text imcl_layout_size_text(const imcl_layout *layout);

// Copies `count` pieces of `bytes`, which lie a step apart on each side.
void imcl_copy_steps(char *to, int64_t to_step, const char *from, int64_t from_step, size_t bytes,
                     int64_t count);
// Copies the pixels of two host arrays that differ in their strides alone.
void imcl_layout_copy(const imcl_layout *from_layout, const void *from,
                      const imcl_layout *to_layout, void *to);

// These two may give a false alarm for tangled strides, but never miss an overlap.
bool imcl_layout_overlaps_itself(const imcl_layout *layout);
// `b` starts `distance` bytes after `a`.
bool imcl_layouts_overlap(const imcl_layout *a, const imcl_layout *b, int64_t distance);

#endif
