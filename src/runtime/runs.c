#include "runtime/runs.h"
#include "runtime/crew.h"

#include <stdlib.h>
#include <string.h>

enum { STEPS = 4, SHARE_BYTES = 1 << 17 };

// The channels and the axes that lead to other bytes, by rising stride. It returns their number.
static int order_steps(imcl_layout *layout, int64_t *strides[STEPS], int64_t sizes[STEPS]) {
    int count = 0;
    for (int axis = -1; axis < 3; axis++) {
        int64_t *stride = axis < 0 ? &layout->channel_stride : &layout->stride[axis];
        const int64_t size = axis < 0 ? layout->channels : layout->size[axis];
        if (size == 1 || *stride == 0)
            continue;
        int at = count++;
        for (; at > 0 && llabs(*strides[at - 1]) > llabs(*stride); at--) {
            strides[at] = strides[at - 1];
            sizes[at] = sizes[at - 1];
        }
        strides[at] = stride;
        sizes[at] = size;
    }
    return count;
}

imcl_layout imcl_layout_compact(const imcl_layout *layout) {
    imcl_layout compact = imcl_layout_packed(layout);
    if (layout->channels > 1)
        compact.channel_stride = layout->channel_stride;
    for (int axis = 0; axis < 3; axis++)
        if (layout->size[axis] > 1)
            compact.stride[axis] = layout->stride[axis];
    int64_t *strides[STEPS], sizes[STEPS], bytes = (int64_t)imcl_type_size(layout->type);
    const int count = order_steps(&compact, strides, sizes);
    for (int i = 0; i < count; bytes *= sizes[i++])
        *strides[i] = *strides[i] < 0 ? -bytes : bytes;
    return compact;
}

imcl_runs imcl_one_run(const void *host, size_t bytes) {
    return (imcl_runs){(char *)host, bytes, bytes, {1, 1, 1, 1}, {0}};
}

imcl_runs imcl_runs_of_image(const imcl_layout *layout, void *pixels) {
    imcl_layout own = *layout;
    int64_t *strides[STEPS], sizes[STEPS];
    const int count = order_steps(&own, strides, sizes);
    imcl_runs runs =
        imcl_one_run((char *)pixels + imcl_layout_span(layout).first, imcl_type_size(own.type));
    for (int i = 0, used = 0; i < count; i++) {
        const int64_t stride = llabs(*strides[i]);
        runs.bytes *= (size_t)sizes[i];
        if (used == 0 && stride == (int64_t)runs.run_bytes) {
            runs.run_bytes = runs.bytes;
        } else if (used > 0 && stride == runs.stride[used - 1] * runs.count[used - 1]) {
            runs.count[used - 1] *= sizes[i];
        } else {
            runs.stride[used] = stride;
            runs.count[used++] = sizes[i];
        }
    }
    return runs;
}

typedef struct copy {
    const imcl_runs *runs;
    imcl_direction direction;
    size_t skipped, bytes;
    char *part;
} copy;

static char *run_at(const imcl_runs *runs, int64_t index) {
    char *address = runs->first;
    for (int i = 0; i < STEPS; index /= runs->count[i++])
        address += index % runs->count[i] * runs->stride[i];
    return address;
}

static void copy_share(const void *data, size_t share) {
    const copy *job = data;
    const imcl_runs *runs = job->runs;
    const size_t each = runs->run_bytes;
    size_t at = share * SHARE_BYTES;
    const size_t end = at + SHARE_BYTES < job->bytes ? at + SHARE_BYTES : job->bytes;
    while (at < end) {
        const int64_t index = (int64_t)((job->skipped + at) / each);
        const size_t into = (job->skipped + at) % each, left = end - at;
        // Either the whole runs up to the next turn, or a piece of one.
        const size_t bytes = each - into < left ? each - into : left;
        const int64_t to_turn = runs->count[0] - index % runs->count[0];
        int64_t count = bytes == each ? (int64_t)(left / each) : 1;
        count = count < to_turn ? count : to_turn;
        char *host = run_at(runs, index) + into;
        if (job->direction == IMCL_TO_HOST)
            imcl_copy_steps(host, runs->stride[0], job->part + at, (int64_t)each, bytes, count);
        else
            imcl_copy_steps(job->part + at, (int64_t)each, host, runs->stride[0], bytes, count);
        at += (size_t)count * bytes;
    }
}

void imcl_runs_copy(imcl_context *context, const imcl_runs *runs, imcl_direction direction,
                    size_t skipped, size_t bytes, void *part) {
    const size_t shares = (bytes + SHARE_BYTES - 1) / SHARE_BYTES;
    imcl_crew_run(context->crew, copy_share, &(copy){runs, direction, skipped, bytes, part},
                  shares);
}
