// Pixel types, and the arithmetic of layouts.
#include "runtime/layout.h"
#include "runtime/error.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_BYTES (sizeof(size_t) >= 8 ? 0x1p52 : 0x1p31)

static const struct {
    size_t size;
    const char *name, *cl_name;
} types[] = {
    {1, "u8", "uchar"},  {1, "i8", "char"},    {2, "u16", "ushort"}, {2, "i16", "short"},
    {4, "u32", "uint"},  {4, "i32", "int"},    {8, "u64", "ulong"},  {8, "i64", "long"},
    {4, "f32", "float"}, {8, "f64", "double"},
};

size_t imcl_type_size(imcl_type type) {
    return (size_t)type < IMCL_COUNT(types) ? types[type].size : 0;
}

const char *imcl_type_name(imcl_type type) {
    return imcl_type_size(type) ? types[type].name : "invalid";
}

const char *imcl_type_cl_name(imcl_type type) {
    return imcl_type_size(type) ? types[type].cl_name : "invalid";
}

imcl_type imcl_type_bits(imcl_type type) {
    const size_t size = imcl_type_size(type);
    return size == 1 ? IMCL_U8 : size == 2 ? IMCL_U16 : size == 4 ? IMCL_U32 : IMCL_U64;
}

bool imcl_type_is_float(imcl_type type) {
    return type == IMCL_F32 || type == IMCL_F64;
}

bool imcl_type_is_signed(imcl_type type) {
    return type != imcl_type_bits(type);
}

imcl_type imcl_type_widened(imcl_type type) {
    if (imcl_type_size(type) >= 4)
        return type;
    return imcl_type_is_signed(type) ? IMCL_I32 : IMCL_U32;
}

uint64_t imcl_type_max(imcl_type type) {
    const size_t bits = 8 * imcl_type_size(type);
    return (bits == 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1) >> imcl_type_is_signed(type);
}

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

imcl_span imcl_layout_span(const imcl_layout *layout) {
    imcl_span span = {0, (int64_t)imcl_type_size(layout->type)};
    for (int axis = 0; axis <= 3; axis++) {
        const int64_t reach = axis < 3 ? (layout->size[axis] - 1) * layout->stride[axis]
                                       : (layout->channels - 1) * layout->channel_stride;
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

static inline void copy_each(char *to, int64_t to_step, const char *from, int64_t from_step,
                             size_t bytes, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        memcpy(to + i * to_step, from + i * from_step, bytes);
}

// With the size a constant in each branch, a value is one move instead of a call.
void imcl_copy_steps(char *to, int64_t to_step, const char *from, int64_t from_step, size_t bytes,
                     int64_t count) {
    if (bytes == 1)
        copy_each(to, to_step, from, from_step, 1, count);
    else if (bytes == 2)
        copy_each(to, to_step, from, from_step, 2, count);
    else if (bytes == 3)
        copy_each(to, to_step, from, from_step, 3, count);
    else if (bytes == 4)
        copy_each(to, to_step, from, from_step, 4, count);
    else if (bytes == 8)
        copy_each(to, to_step, from, from_step, 8, count);
    else
        copy_each(to, to_step, from, from_step, bytes, count);
}

static void copy_strided_row(const imcl_layout *from_layout, const char *from,
                             const imcl_layout *to_layout, char *to, int64_t first, int64_t end) {
    const int64_t from_step = from_layout->stride[0], to_step = to_layout->stride[0];
    for (int channel = 0; channel < from_layout->channels; channel++)
        imcl_copy_steps(to + channel * to_layout->channel_stride + first * to_step, to_step,
                        from + channel * from_layout->channel_stride + first * from_step, from_step,
                        imcl_type_size(from_layout->type), end - first);
}

static void copy_columns(const imcl_layout *from_layout, const void *from,
                         const imcl_layout *to_layout, void *to, int64_t first, int64_t end) {
    const size_t row_bytes = (size_t)imcl_layout_packed(from_layout).stride[1];
    const bool whole_rows = has_packed_pixels(from_layout) && is_packed_along(from_layout, 0) &&
                            has_packed_pixels(to_layout) && is_packed_along(to_layout, 0);
    for (int64_t z = 0; z < from_layout->size[2]; z++) {
        for (int64_t y = 0; y < from_layout->size[1]; y++) {
            const char *source =
                (const char *)from + y * from_layout->stride[1] + z * from_layout->stride[2];
            char *target = (char *)to + y * to_layout->stride[1] + z * to_layout->stride[2];
            if (whole_rows)
                memmove(target, source, row_bytes);
            else
                copy_strided_row(from_layout, source, to_layout, target, first, end);
        }
    }
}

static bool is_transposed(const imcl_layout *layout) {
    return llabs(layout->stride[0]) > llabs(layout->stride[1]) && !is_packed_along(layout, 0);
}

// A transposed image goes in strips, whose cache lines then last from one row to the next.
void imcl_layout_copy(const imcl_layout *from_layout, const void *from,
                      const imcl_layout *to_layout, void *to) {
    const int64_t width = from_layout->size[0];
    const int64_t strip = is_transposed(from_layout) || is_transposed(to_layout) ? 64 : width;
    for (int64_t first = 0; first < width; first += strip)
        copy_columns(from_layout, from, to_layout, to, first,
                     first + strip < width ? first + strip : width);
}
