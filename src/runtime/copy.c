#include "runtime/copy.h"

#include <stdlib.h>
#include <string.h>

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

static bool has_packed_rows(const imcl_layout *layout) {
    imcl_layout row = *layout;
    row.size[1] = row.size[2] = 1;
    return imcl_layout_is_packed(&row);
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
    const bool whole_rows = has_packed_rows(from_layout) && has_packed_rows(to_layout);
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
    return llabs(layout->stride[0]) > llabs(layout->stride[1]) && !has_packed_rows(layout);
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
