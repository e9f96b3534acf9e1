// Contexts with too little memory, and host images for them.
#ifndef TESTS_SUPPORT_SLABS_H
#define TESTS_SUPPORT_SLABS_H

#include "support/support.h"

typedef struct progress_log {
    int calls, cancels_at; // it never cancels at 0
    double done;
    char operation[32];
} progress_log;

// A context beside `context`. `log` checks and counts its reports of progress.
imcl_context *limited_context(imcl_context *context, uint64_t bytes, progress_log *log);

// The latest operation came to its end through at least so many slabs. It resets the log.
void assert_took_slabs(progress_log *log, int slabs);

typedef struct host_image {
    imcl_image *image;
    void *pixels;
    size_t bytes;
} host_image;

// A packed copy of `pixels`, or garbage without them.
host_image host_image_of(imcl_context *context, imcl_layout layout, const void *pixels);
void release_host_image(const host_image *own);

#endif
