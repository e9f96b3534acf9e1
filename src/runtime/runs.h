// Host memory as runs of adjacent bytes, and copies that close or reopen the gaps between them.
#ifndef IMCL_RUNTIME_RUNS_H
#define IMCL_RUNTIME_RUNS_H

#include "runtime/context.h"
#include "runtime/layout.h"

typedef struct imcl_runs {
    char *first;
    size_t bytes, run_bytes;     // of all, and of each
    int64_t count[4], stride[4]; // by rising stride; the counts that are not needed are 1
} imcl_runs;

// Side by side, the runs of an image have its compact layout.
imcl_runs imcl_runs_of_image(const imcl_layout *layout, void *pixels);
imcl_runs imcl_one_run(const void *host, size_t bytes);

typedef enum imcl_direction { IMCL_FROM_HOST, IMCL_TO_HOST } imcl_direction;

// Copies between `part` and the `bytes` of the runs that follow the first `skipped`.
void imcl_runs_copy(imcl_context *context, const imcl_runs *runs, imcl_direction direction,
                    size_t skipped, size_t bytes, void *part);

#endif
