#include "support/slabs.h"

#include <stdio.h>

static bool note_progress(void *user, const char *operation, double done) {
    progress_log *log = user;
    assert_true(done == 0 || (done >= log->done && done <= 1));
    snprintf(log->operation, sizeof log->operation, "%s", operation);
    log->done = done;
    return ++log->calls != log->cancels_at;
}

imcl_context *limited_context(imcl_context *context, uint64_t bytes, progress_log *log) {
    imcl_context_params params = usual_params();
    params.max_memory_bytes = bytes;
    params.progress = note_progress;
    params.progress_user = log;
    *log = (progress_log){0};
    return context_beside(context, &params);
}

void assert_took_slabs(progress_log *log, int slabs) {
    assert_in_range(log->calls, slabs + 1, INT32_MAX);
    assert_true(log->done == 1);
    *log = (progress_log){0};
}

host_image host_image_of(imcl_context *context, imcl_layout layout, const void *pixels) {
    host_image made = {.bytes = imcl_layout_bytes(&layout)};
    made.pixels = memset(zeroed(made.bytes, 1), 0xA5, made.bytes);
    if (pixels)
        memcpy(made.pixels, pixels, made.bytes);
    made.image = image_around(context, &layout, made.pixels);
    return made;
}

void release_host_image(const host_image *own) {
    imcl_image_release(own->image);
    free(own->pixels);
}
