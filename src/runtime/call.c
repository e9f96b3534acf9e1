// A call: the lock, the scratch memory and the staged host images that its launches share.
#include "runtime/call.h"
#include "runtime/scratch.h"
#include "runtime/staging.h"

#include <inttypes.h>

static void stop_touching(imcl_context *context, int depth, bool only_measures) {
    if (!context->prepare_depth || context->prepare_depth > depth)
        context->prepare_depth = depth;
    if (only_measures && !context->measure_depth)
        context->measure_depth = depth;
}

void imcl_call_begin(imcl_context *context, imcl_call_mode mode) {
    if (!context || imcl_is_forked())
        return;
    imcl_context_retain(context);
    imcl_context_lock(context);
    if (++context->call_depth == 1)
        context->usage.scratch_bytes = 0;
    if (context->call_depth == 1 || (mode == IMCL_CALL_MEASURE && !context->measure_depth))
        context->needs = (imcl_needs){0};
    if (mode != IMCL_CALL_RUN)
        stop_touching(context, context->call_depth, mode == IMCL_CALL_MEASURE);
}

void imcl_operation_begin(imcl_context *context, const char *name) {
    imcl_call_begin(context, IMCL_CALL_RUN);
    if (imcl_is_forked() || context->operation_depth)
        return;
    context->operation = name;
    context->operation_depth = context->attempt_depth = context->call_depth;
}

void imcl_needs_raise(imcl_needs *needs, uint64_t in_use, uint64_t bytes) {
    needs->device_bytes = needs->device_bytes > in_use ? needs->device_bytes : in_use;
    needs->buffer_bytes = needs->buffer_bytes > bytes ? needs->buffer_bytes : bytes;
}

void imcl_call_note_use(imcl_context *context, uint64_t in_use, uint64_t bytes) {
    imcl_needs_raise(&context->needs, in_use, bytes);
    if (context->attempt_depth &&
        (bytes > context->device.max_buffer_bytes || in_use > imcl_context_free_bytes(context))) {
        context->is_over_budget = true;
        stop_touching(context, context->attempt_depth, true);
    }
}

imcl_needs imcl_call_needs(imcl_context *context) {
    imcl_context_lock(context);
    const imcl_needs needs = context->needs;
    imcl_context_unlock(context, IMCL_OK);
    return needs;
}

imcl_status imcl_fail_for_needs(imcl_context *context, const imcl_needs *needs) {
    return imcl_explain_memory(context, 0,
                               IMCL_FAIL(IMCL_ERROR_MEMORY,
                                         "%s: out of device memory; it needs %" PRIu64
                                         " bytes, with %" PRIu64 " in one buffer",
                                         context->operation, needs->device_bytes,
                                         needs->buffer_bytes));
}

static imcl_status settle(imcl_context *context, int depth, imcl_status status) {
    if (depth == context->attempt_depth && context->is_over_budget) {
        context->is_over_budget = false;
        status = imcl_fail_for_needs(context, &context->needs);
    }
    const bool ends_staging = depth == 1 || depth == context->slab_depth;
    if (ends_staging && status == IMCL_OK && !context->prepare_depth)
        status = imcl_staging_flush(context);
    imcl_staging_drop(context, depth);
    if (depth == context->operation_depth || !context->operation_depth) {
        const imcl_status waited = imcl_staging_let_go(context);
        status = status == IMCL_OK ? waited : status;
    }
    // A kernel may have set the fault, and its operation failed before it came to watch it.
    if (ends_staging && status != IMCL_OK && !context->fault_message)
        context->is_fault_clear = false;
    imcl_scratch_reclaim(context, depth);
    if (status == IMCL_ERROR_MEMORY && !context->measure_depth)
        imcl_context_trim(context);
    return status;
}

imcl_status imcl_call_end(imcl_context *context, imcl_status status) {
    IMCL_REQUIRE("call", context);
    IMCL_TRY(imcl_check_not_forked());
    status = settle(context, context->call_depth, status);
    int *const depths[] = {&context->prepare_depth, &context->measure_depth,
                           &context->operation_depth, &context->attempt_depth};
    for (size_t i = 0; i < IMCL_COUNT(depths); i++)
        if (*depths[i] == context->call_depth)
            *depths[i] = 0;
    context->call_depth--;
    imcl_context_unlock(context, status);
    imcl_context_release(context);
    return status;
}

imcl_status imcl_attempt(imcl_context *context, imcl_attempt_kind kind,
                         imcl_status (*work)(const void *job), const void *job, imcl_needs *needs) {
    const int outer_attempt = context->attempt_depth, outer_slab = context->slab_depth;
    const bool was_over_budget = context->is_over_budget;
    const imcl_needs outer_needs = context->needs;
    imcl_call_begin(context, kind == IMCL_ATTEMPT_TRIAL ? IMCL_CALL_MEASURE : IMCL_CALL_RUN);
    context->attempt_depth = context->call_depth;
    context->is_over_budget = false;
    if (kind != IMCL_ATTEMPT_PART) {
        context->slab_depth = context->call_depth;
        context->needs = (imcl_needs){0};
    }
    const imcl_status status = imcl_call_end(context, work(job));
    if (needs)
        *needs = context->needs;
    if (kind != IMCL_ATTEMPT_PART)
        context->needs = outer_needs;
    context->attempt_depth = outer_attempt;
    context->slab_depth = outer_slab;
    context->is_over_budget = was_over_budget;
    return status;
}
