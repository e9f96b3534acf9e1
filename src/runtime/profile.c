// Adds up the device time of each kernel.
#include "runtime/profile.h"
#include "runtime/context.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Reading an event's time waits for it, so events are read in batches.
enum { MAX_PENDING = 256 };

struct imcl_profile {
    size_t count;
    imcl_kernel_time *times;
    size_t pending_count;
    struct pending {
        const char *name;
        cl_event event;
    } pending[MAX_PENDING];
};

static imcl_kernel_time *entry_for(imcl_profile *profile, const char *name) {
    imcl_kernel_time added = {0};
    snprintf(added.name, sizeof added.name, "%s", name);
    for (size_t i = 0; i < profile->count; i++)
        if (!strcmp(profile->times[i].name, added.name))
            return &profile->times[i];
    imcl_kernel_time *grown = realloc(profile->times, (profile->count + 1) * sizeof *grown);
    if (!grown)
        return NULL;
    profile->times = grown;
    grown[profile->count] = added;
    return &grown[profile->count++];
}

static imcl_status add_time(imcl_profile *profile, const struct pending *launch) {
    cl_ulong start = 0, end = 0;
    cl_int result = clWaitForEvents(1, &launch->event);
    if (result == CL_SUCCESS)
        result = clGetEventProfilingInfo(launch->event, CL_PROFILING_COMMAND_START, sizeof start,
                                         &start, NULL);
    if (result == CL_SUCCESS)
        result = clGetEventProfilingInfo(launch->event, CL_PROFILING_COMMAND_END, sizeof end, &end,
                                         NULL);
    IMCL_TRY(imcl_check_cl(result, "timing %s", launch->name));
    imcl_kernel_time *entry = entry_for(profile, launch->name);
    if (!entry)
        return IMCL_FAIL_HOST_MEMORY(sizeof *entry);
    entry->launches++;
    entry->seconds += 1e-9 * (double)(end - start);
    return IMCL_OK;
}

static imcl_status read_pending(imcl_profile *profile) {
    imcl_status status = IMCL_OK;
    for (size_t i = 0; i < profile->pending_count; i++) {
        if (status == IMCL_OK)
            status = add_time(profile, &profile->pending[i]);
        clReleaseEvent(profile->pending[i].event);
    }
    profile->pending_count = 0;
    return status;
}

static imcl_profile *current_profile(imcl_context *context) {
    if (!context->profile)
        context->profile = calloc(1, sizeof *context->profile);
    return context->profile;
}

imcl_status imcl_profile_record(imcl_context *context, const char *name, cl_event event) {
    imcl_profile *profile = current_profile(context);
    if (!profile) {
        clReleaseEvent(event);
        return IMCL_FAIL_HOST_MEMORY(sizeof *profile);
    }
    profile->pending[profile->pending_count++] = (struct pending){name, event};
    return profile->pending_count == MAX_PENDING ? read_pending(profile) : IMCL_OK;
}

static imcl_status take(imcl_context *context, imcl_profile **profile) {
    IMCL_TRY(imcl_check_not_forked());
    if (!context->params.profile)
        return IMCL_FAIL(IMCL_ERROR_STATE, "profile: the context was made without `profile` set");
    if (!current_profile(context))
        return IMCL_FAIL_HOST_MEMORY(sizeof **profile);
    IMCL_TRY(read_pending(context->profile));
    *profile = context->profile;
    context->profile = NULL;
    return IMCL_OK;
}

imcl_status imcl_profile_take(imcl_context *context, imcl_profile **profile) {
    IMCL_REQUIRE("profile", profile);
    *profile = NULL;
    IMCL_REQUIRE("profile", context);
    imcl_context_lock(context);
    return imcl_context_unlock(context, take(context, profile));
}

void imcl_profile_release(imcl_profile *profile) {
    if (!profile)
        return;
    for (size_t i = 0; i < profile->pending_count; i++)
        clReleaseEvent(profile->pending[i].event);
    free(profile->times);
    free(profile);
}

size_t imcl_profile_count(const imcl_profile *profile) {
    return profile->count;
}

const imcl_kernel_time *imcl_profile_at(const imcl_profile *profile, size_t index) {
    return index < profile->count ? &profile->times[index] : NULL;
}
