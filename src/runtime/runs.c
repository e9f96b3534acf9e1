#include "runtime/runs.h"
#include "runtime/copy.h"
#include "runtime/crew.h"

#include <stdlib.h>
#include <string.h>

enum { STEPS = 4, SHARE_BYTES = 1 << 17 };

imcl_runs imcl_one_run(const void *host, size_t bytes) {
    return (imcl_runs){(char *)host, bytes, bytes, {1, 1, 1, 1}, {0}};
}

imcl_runs imcl_runs_of_image(const imcl_layout *layout, void *pixels) {
    int axes[STEPS];
    const int count = imcl_layout_order(layout, axes);
    imcl_runs runs =
        imcl_one_run((char *)pixels + imcl_layout_span(layout).first, imcl_type_size(layout->type));
    for (int i = 0, used = 0; i < count; i++) {
        const int64_t stride = llabs(imcl_stride_along(layout, axes[i]));
        const int64_t size = imcl_size_along(layout, axes[i]);
        runs.bytes *= (size_t)size;
        if (used == 0 && stride == (int64_t)runs.run_bytes) {
            runs.run_bytes = runs.bytes;
        } else if (used > 0 && stride == runs.stride[used - 1] * runs.count[used - 1]) {
            runs.count[used - 1] *= size;
        } else {
            runs.stride[used] = stride;
            runs.count[used++] = size;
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
