// A call: the lock, the scratch memory and the staged host images that its launches share.
#include "imcl/kernel.h"
#include "runtime/scratch.h"
#include "runtime/staging.h"

void imcl_call_begin(imcl_context *context, imcl_call_mode mode) {
    imcl_context_retain(context);
    imcl_context_lock(context);
    if (++context->call_depth == 1)
        context->usage.scratch_bytes = 0;
    if (mode == IMCL_CALL_PREPARE && !context->prepare_depth)
        context->prepare_depth = context->call_depth;
}

imcl_status imcl_call_end(imcl_context *context, imcl_status status) {
    if (context->call_depth == 1) {
        if (status == IMCL_OK)
            status = imcl_staging_flush(context);
        imcl_staging_clear(context);
    }
    imcl_scratch_reclaim(context, context->call_depth);
    // Some drivers run out of memory only when a buffer is first used.
    if (status == IMCL_ERROR_MEMORY)
        imcl_context_trim(context);
    if (context->prepare_depth == context->call_depth)
        context->prepare_depth = 0;
    context->call_depth--;
    imcl_context_unlock(context, status);
    imcl_context_release(context);
    return status;
}
