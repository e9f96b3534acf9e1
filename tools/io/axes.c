#include "io/axes.h"
#include "common/allocate.h"
#include "common/progress.h"
#include "common/report.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char letters[] = "xyzct";

int64_t volume_size_along(const volume *image, char axis) {
    if (axis == 'c' || axis == 't')
        return axis == 'c' ? image->layout.channels : image->times;
    return image->layout.size[axis - 'x'];
}

static int64_t *stride_of(volume *image, char axis) {
    if (axis == 'c' || axis == 't')
        return axis == 'c' ? &image->layout.channel_stride : &image->time_stride;
    return &image->layout.stride[axis - 'x'];
}

int64_t volume_stride_along(const volume *image, char axis) {
    return *stride_of((volume *)image, axis);
}

void volume_set_size(volume *image, char axis, int64_t size) {
    if (axis == 'c') {
        image->layout.channels = size < INT_MAX ? (int)size : INT_MAX;
    } else if (axis == 't') {
        image->times = size;
    } else {
        image->layout.size[axis - 'x'] = size;
        if (image->layout.axes <= axis - 'x')
            image->layout.axes = axis - 'x' + 1;
    }
}

void volume_set_order(volume *image, const char *order) {
    int64_t stride = (int64_t)imcl_type_size(image->layout.type);
    for (const char *axis = order; *axis; stride *= volume_size_along(image, *axis++))
        *stride_of(image, *axis) = stride;
    for (const char *axis = letters; *axis; axis++) {
        if (strchr(order, *axis))
            continue;
        *stride_of(image, *axis) = stride;
        stride *= volume_size_along(image, *axis);
    }
}

void volume_get_order(const volume *image, char order[VOLUME_AXES + 1]) {
    int count = 0;
    for (const char *axis = letters; *axis; axis++) {
        if (volume_size_along(image, *axis) == 1)
            continue;
        int at = count++;
        for (; at > 0 &&
               volume_stride_along(image, order[at - 1]) > volume_stride_along(image, *axis);
             at--)
            order[at] = order[at - 1];
        order[at] = *axis;
    }
    order[count] = '\0';
}

// The axes of an order, with those that follow one another in memory as one.
typedef struct walk {
    int axes;
    int64_t size[VOLUME_AXES], stride[VOLUME_AXES];
} walk;

static walk walk_in(const volume *image, const char *order) {
    walk made = {1, {1}, {(int64_t)imcl_type_size(image->layout.type)}};
    for (; *order; order++) {
        const int64_t size = volume_size_along(image, *order), last = made.axes - 1;
        const int64_t stride = volume_stride_along(image, *order);
        if (size == 1 || stride == made.stride[last] * made.size[last]) {
            made.size[last] *= size;
            continue;
        }
        made.axes += made.size[last] > 1;
        made.size[made.axes - 1] = size;
        made.stride[made.axes - 1] = stride;
    }
    return made;
}

#define COPY_RUN(bytes)                                                                            \
    for (int64_t i = 0; i < count; i++)                                                            \
    memcpy(to + i * (bytes), from + i * stride, bytes)

static void copy_run(char *to, const char *from, int64_t count, int64_t stride, int64_t bytes) {
    if (stride == bytes)
        memcpy(to, from, (size_t)(count * bytes));
    else if (bytes == 1)
        COPY_RUN(1);
    else if (bytes == 2)
        COPY_RUN(2);
    else if (bytes == 4)
        COPY_RUN(4);
    else
        COPY_RUN(8);
}

void volume_gather(const volume *image, const char *order, int64_t first, int64_t count, void *to) {
    const walk along = walk_in(image, order);
    const int64_t bytes = (int64_t)imcl_type_size(image->layout.type);
    int64_t at[VOLUME_AXES] = {0};
    for (int axis = 0; axis < along.axes; first /= along.size[axis++])
        at[axis] = first % along.size[axis];
    for (int64_t done = 0; done < count; at[0] = 0) {
        int64_t offset = 0;
        for (int axis = 0; axis < along.axes; axis++)
            offset += at[axis] * along.stride[axis];
        const int64_t rest = along.size[0] - at[0], run = rest < count - done ? rest : count - done;
        copy_run((char *)to + done * bytes, (const char *)image->pixels + offset, run,
                 along.stride[0], bytes);
        done += run;
        for (int axis = 1; axis < along.axes && ++at[axis] == along.size[axis]; axis++)
            at[axis] = 0;
    }
}

bool volume_pack(const volume *image, const char *order, volume *packed) {
    if (!volume_describe_like(image, packed))
        return false;
    volume_set_order(packed, order);
    packed->pixels = allocate(volume_bytes(image));
    if (packed->pixels)
        volume_gather(image, order, 0, volume_samples(image), packed->pixels);
    return packed->pixels != NULL;
}

bool volume_write_samples(const volume *image, const char *order, stream *file) {
    const walk along = walk_in(image, order);
    const int64_t bytes = (int64_t)imcl_type_size(image->layout.type);
    // Small pieces start the disk early; large ones keep every core compressing.
    const int64_t total = volume_samples(image),
                  most = (file->is_deflating ? 1 << 25 : 1 << 22) / bytes;
    const bool is_in_order = along.axes == 1 && along.stride[0] == bytes;
    char *gathered = is_in_order ? NULL : allocate((size_t)((total < most ? total : most) * bytes));
    bool is_written = is_in_order || gathered;
    for (int64_t first = 0; is_written && first < total; first += most) {
        const int64_t count = total - first < most ? total - first : most;
        progress_set("writing", file->path, (double)first, (double)total);
        if (gathered)
            volume_gather(image, order, first, count, gathered);
        is_written = stream_write(file, gathered ? gathered : (char *)image->pixels + first * bytes,
                                  (size_t)(count * bytes));
        stream_start_saving(file);
    }
    free(gathered);
    return is_written;
}
