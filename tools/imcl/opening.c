#include "opening.h"
#include "common/cache.h"
#include "common/progress.h"

#include <stdio.h>

static void *open_context(void *given) {
    opening *state = given;
    if (imcl_context_create(&state->params, &state->context) != IMCL_OK)
        snprintf(state->error, sizeof state->error, "%s", imcl_last_error());
    return NULL;
}

static bool show_progress(void *unused, const char *operation, double done) {
    (void)unused;
    progress_set("computing", operation, done, 1);
    return true;
}

void opening_begin(opening *state, const char *device, uint64_t memory_bytes, bool profiles) {
    if (state->has_begun)
        return;
    state->has_begun = true;
    state->params = (imcl_context_params)IMCL_CONTEXT_DEFAULTS;
    state->params.device = device;
    state->params.cache_folder = cache_folder();
    state->params.profile = profiles;
    state->params.progress = show_progress;
    if (memory_bytes)
        state->params.max_memory_bytes = memory_bytes;
    state->has_thread = pthread_create(&state->thread, NULL, open_context, state) == 0;
    if (!state->has_thread)
        open_context(state);
}

imcl_context *opening_finish(opening *state) {
    if (state->has_thread)
        pthread_join(state->thread, NULL);
    state->has_thread = false;
    return state->context;
}
