// Interpolation between the nodes of a grid. This file is both OpenCL C and C, so that the host's
// lookups and a device's are one text.
#ifndef IMCL_COMMON_SAMPLE_CL
#define IMCL_COMMON_SAMPLE_CL

#ifdef __OPENCL_C_VERSION__
#include "imcl/common/image.cl"
#define IMCL_GLOBAL global
#define IMCL_UNROLLED _Pragma("unroll")
#else
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#define IMCL_INLINE static inline
#define IMCL_GLOBAL
#define IMCL_UNROLLED
#endif

// The cell around a point. Its corner k is `step` further along each axis whose bit k has.
// A step is 0 where the index is whole, so no corner lies outside the grid.
typedef struct {
    int node[3], step[3];
    float fraction[3];
    bool is_nan;
} imcl_cell;

// Places the cell along an axis of `size` nodes, clamped to its ends.
IMCL_INLINE void imcl_place(imcl_cell *cell, int axis, int whole, float fraction, int size) {
    const bool is_between = whole >= 0 && whole < size - 1 && fraction > 0;
    const int last = size - 1, at_most_last = whole < last ? whole : last;
    cell->node[axis] = whole < 0 ? 0 : at_most_last;
    cell->step[axis] = is_between ? 1 : 0;
    cell->fraction[axis] = is_between ? fraction : 0;
}

// The clamp stands between the index's product and its fraction, so they cannot be contracted.
IMCL_INLINE void imcl_locate(imcl_cell *cell, int axis, float index, int size) {
    const float positive = index > 0 ? index : 0, limited = positive < 0x1p30F ? positive : 0x1p30F;
    const int whole = (int)limited;
    imcl_place(cell, axis, whole, limited - (float)whole, size);
    cell->is_nan = cell->is_nan || index != index;
}

// It neither overflows nor changes a constant, and at 0 it ignores even a NaN in `b`.
IMCL_INLINE float imcl_mix(float a, float b, float fraction) {
    return fraction == 0 || a == b ? a : (1 - fraction) * a + fraction * b;
}

IMCL_INLINE float imcl_mix_by(bool is_careful, float a, float b, float fraction) {
    return is_careful ? imcl_mix(a, b, fraction) : a + fraction * (b - a);
}

IMCL_INLINE float imcl_mix_face(bool is_careful, const imcl_cell *cell, int axes,
                                const float corners[4]) {
    const float x = cell->fraction[0], first = imcl_mix_by(is_careful, corners[0], corners[1], x);
    if (axes == 1)
        return first;
    const float second = imcl_mix_by(is_careful, corners[2], corners[3], x);
    return imcl_mix_by(is_careful, first, second, cell->fraction[1]);
}

IMCL_INLINE float imcl_mix_corners(bool is_careful, const imcl_cell *cell, int axes,
                                   const float corners[8]) {
    const float first = imcl_mix_face(is_careful, cell, axes, corners);
    if (axes < 3)
        return first;
    const float second = imcl_mix_face(is_careful, cell, axes, corners + 4);
    return imcl_mix_by(is_careful, first, second, cell->fraction[2]);
}

// Only the first 2^axes corners are read. The quick mix is as good wherever it stays finite.
IMCL_INLINE float imcl_interpolate(const imcl_cell *cell, int axes, const float corners[8]) {
    float value = imcl_mix_corners(false, cell, axes, corners);
    if (value * 0 != 0)
        value = imcl_mix_corners(true, cell, axes, corners);
    return cell->is_nan ? NAN : value;
}

// A table's facts. A node takes `node_floats`, of which the first `channels` are its values.
typedef struct {
    int axes, channels, node_floats;
    int size[3];
    float low[3], scale[3];
} imcl_grid_view;

IMCL_INLINE imcl_cell imcl_cell_at(const imcl_grid_view *grid, const float *point) {
    imcl_cell cell = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}, false};
    IMCL_UNROLLED
    for (int axis = 0; axis < 3; axis++)
        if (axis < grid->axes)
            imcl_locate(&cell, axis, (point[axis] - grid->low[axis]) * grid->scale[axis],
                        grid->size[axis]);
    return cell;
}

IMCL_INLINE int imcl_corner_along(const imcl_cell *cell, int corner, int axis) {
    return cell->node[axis] + (corner >> axis & 1 ? cell->step[axis] : 0);
}

// The number of a corner's node.
IMCL_INLINE unsigned imcl_corner(const imcl_grid_view *grid, const imcl_cell *cell, int corner) {
    const int row =
        imcl_corner_along(cell, corner, 2) * grid->size[1] + imcl_corner_along(cell, corner, 1);
    return (unsigned)(row * grid->size[0] + imcl_corner_along(cell, corner, 0));
}

IMCL_INLINE void imcl_read_node(const imcl_grid_view *grid, const IMCL_GLOBAL float *nodes,
                                unsigned node, float values[4]) {
#ifdef __OPENCL_C_VERSION__
    if (grid->node_floats == 4) {
        vstore4(((const global float4 *)nodes)[node], 0, values);
        return;
    }
#endif
    const IMCL_GLOBAL float *first = nodes + (size_t)node * (unsigned)grid->node_floats;
    IMCL_UNROLLED
    for (int c = 0; c < 4; c++)
        values[c] = c < grid->channels ? first[c] : 0;
}

// It sets one value for each channel.
IMCL_INLINE void imcl_sample(const imcl_grid_view *grid, const IMCL_GLOBAL float *nodes,
                             const imcl_cell *cell, float *values) {
    float corners[4][8];
    IMCL_UNROLLED
    for (int k = 0; k < 8; k++) {
        float node[4] = {0, 0, 0, 0};
        if (k < 1 << grid->axes)
            imcl_read_node(grid, nodes, imcl_corner(grid, cell, k), node);
        IMCL_UNROLLED
        for (int c = 0; c < 4; c++)
            corners[c][k] = node[c];
    }
    IMCL_UNROLLED
    for (int c = 0; c < 4; c++)
        if (c < grid->channels)
            values[c] = imcl_interpolate(cell, grid->axes, corners[c]);
}

#endif
