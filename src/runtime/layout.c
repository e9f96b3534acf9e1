// The arithmetic of layouts.
#include "runtime/layout.h"
#include "runtime/error.h"
#include "runtime/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_BYTES (sizeof(size_t) >= 8 ? 0x1p52 : 0x1p31)

imcl_layout imcl_layout_like(const imcl_layout *model, imcl_type type, int channels) {
    imcl_layout layout = *model;
    layout.type = type;
    layout.channels = channels;
    layout.channel_stride = (int64_t)imcl_type_size(type);
    // Unsigned, so that absurd sizes reach imcl_layout_check instead of overflowing here.
    uint64_t stride = imcl_type_size(type) * (uint64_t)channels;
    for (int axis = 0; axis < 3; axis++) {
        layout.stride[axis] = (int64_t)stride;
        stride *= (uint64_t)layout.size[axis];
    }
    return layout;
}

static imcl_layout plain(imcl_type type, int axes, int64_t width, int64_t height, int64_t depth) {
    const imcl_layout model = {.axes = axes, .size = {width, height, depth}, .spacing = {1, 1, 1}};
    return imcl_layout_like(&model, type, 1);
}

imcl_layout imcl_layout_1d(imcl_type type, int64_t width) {
    return plain(type, 1, width, 1, 1);
}

imcl_layout imcl_layout_2d(imcl_type type, int64_t width, int64_t height) {
    return plain(type, 2, width, height, 1);
}

imcl_layout imcl_layout_3d(imcl_type type, int64_t width, int64_t height, int64_t depth) {
    return plain(type, 3, width, height, depth);
}

imcl_layout imcl_layout_packed(const imcl_layout *layout) {
    return imcl_layout_like(layout, layout->type, layout->channels);
}

int64_t imcl_layout_pixels(const imcl_layout *layout) {
    return layout->size[0] * layout->size[1] * layout->size[2];
}

size_t imcl_layout_bytes(const imcl_layout *layout) {
    return (size_t)(imcl_layout_pixels(layout) * layout->channels) * imcl_type_size(layout->type);
}

imcl_size_text imcl_layout_size_text(const imcl_layout *layout) {
    imcl_size_text sizes = {""};
    for (int axis = 0, used = 0; axis < layout->axes; axis++)
        used += snprintf(sizes.text + used, sizeof sizes.text - (size_t)used, "%s%" PRId64,
                         axis ? "x" : "", layout->size[axis]);
    return sizes;
}

static imcl_status check_axis(const imcl_layout *layout, int axis) {
    const int64_t size = layout->size[axis];
    const double spacing = layout->spacing[axis];
    if (size < 1 || (axis >= layout->axes && size != 1))
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "layout: %dD, with size %" PRId64 " along %c",
                         layout->axes, size, "xyz"[axis]);
    if (axis < layout->axes && !(spacing > 0 && isfinite(spacing)))
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT,
                         "layout: spacing along %c is %g; it must be positive and finite",
                         "xyz"[axis], spacing);
    return IMCL_OK;
}

imcl_status imcl_layout_check(const imcl_layout *layout) {
    IMCL_REQUIRE("image", layout);
    if (!imcl_type_size(layout->type))
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "layout: %d is no pixel type", (int)layout->type);
    if (layout->axes < 1 || layout->axes > 3)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "layout: %d axes; 1 to 3 are possible", layout->axes);
    if (layout->channels < 1)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "layout: %d channels", layout->channels);

    double packed = (double)imcl_type_size(layout->type) * layout->channels;
    double reach = fabs((double)layout->channel_stride) * layout->channels;
    for (int axis = 0; axis < 3; axis++) {
        IMCL_TRY(check_axis(layout, axis));
        packed *= (double)layout->size[axis];
        reach += fabs((double)layout->stride[axis]) * (double)layout->size[axis];
    }
    if (fmax(packed, reach) >= MAX_BYTES)
        return IMCL_FAIL(IMCL_ERROR_LIMIT, "layout: %s %s takes %.3g bytes, too many to address",
                         imcl_layout_size_text(layout).text, imcl_type_name(layout->type),
                         packed >= MAX_BYTES ? packed : reach);
    return IMCL_OK;
}

int imcl_layout_long_axes(const imcl_layout *layout, int axes[3]) {
    int count = 0, last = 2;
    for (int axis = 0; axis < 3; axis++)
        axes[layout->size[axis] > 1 ? count++ : last--] = axis;
    return count;
}

int64_t imcl_size_along(const imcl_layout *layout, int axis) {
    return axis == IMCL_CHANNELS ? layout->channels : layout->size[axis];
}

int64_t imcl_stride_along(const imcl_layout *layout, int axis) {
    return axis == IMCL_CHANNELS ? layout->channel_stride : layout->stride[axis];
}

static int64_t step_along(const imcl_layout *layout, int axis) {
    const int64_t stride = imcl_stride_along(layout, axis);
    return imcl_size_along(layout, axis) > 1 && stride ? llabs(stride) : INT64_MAX;
}

int imcl_layout_order(const imcl_layout *layout, int axes[4]) {
    int count = 0;
    for (int axis = 0; axis <= IMCL_CHANNELS; axis++) {
        int at = axis;
        for (; at > 0 && step_along(layout, axes[at - 1]) > step_along(layout, axis); at--)
            axes[at] = axes[at - 1];
        axes[at] = axis;
        count += step_along(layout, axis) < INT64_MAX;
    }
    return count;
}

int64_t imcl_layout_longest(const imcl_layout *layout) {
    return imcl_max(imcl_max(layout->size[0], layout->size[1]), layout->size[2]);
}

imcl_layout imcl_layout_compact(const imcl_layout *layout) {
    imcl_layout compact = imcl_layout_packed(layout);
    int axes[4];
    imcl_layout_order(layout, axes);
    int64_t bytes = (int64_t)imcl_type_size(layout->type);
    for (int i = 0; i < 4; i++) {
        const int64_t size = imcl_size_along(layout, axes[i]),
                      stride = imcl_stride_along(layout, axes[i]);
        if (size > 1)
            *(axes[i] == IMCL_CHANNELS ? &compact.channel_stride : &compact.stride[axes[i]]) =
                ((stride > 0) - (stride < 0)) * bytes;
        bytes *= size;
    }
    return compact;
}

imcl_span imcl_layout_span(const imcl_layout *layout) {
    imcl_span span = {0, (int64_t)imcl_type_size(layout->type)};
    for (int axis = 0; axis <= 3; axis++) {
        const int64_t reach = (imcl_size_along(layout, axis) - 1) * imcl_stride_along(layout, axis);
        *(reach < 0 ? &span.first : &span.end) += reach;
    }
    return span;
}

static bool has_packed_pixels(const imcl_layout *layout) {
    return layout->channels == 1 || layout->channel_stride == (int64_t)imcl_type_size(layout->type);
}

static bool is_packed_along(const imcl_layout *layout, int axis) {
    return layout->size[axis] == 1 ||
           layout->stride[axis] == imcl_layout_packed(layout).stride[axis];
}

bool imcl_layout_is_packed(const imcl_layout *layout) {
    return has_packed_pixels(layout) && is_packed_along(layout, 0) && is_packed_along(layout, 1) &&
           is_packed_along(layout, 2);
}

bool imcl_layout_is_aligned(const imcl_layout *layout, int64_t offset) {
    int64_t bits = offset | (layout->channels > 1 ? layout->channel_stride : 0);
    for (int axis = 0; axis < 3; axis++)
        bits |= layout->size[axis] > 1 ? layout->stride[axis] : 0;
    return (bits & ((int64_t)imcl_type_size(layout->type) - 1)) == 0;
}
