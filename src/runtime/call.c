// A call: the lock, the scratch memory and the staged host images that its launches share.
#include "imcl/kernel.h"
#include "runtime/scratch.h"
#include "runtime/staging.h"

void imcl_call_begin(imcl_context *context, imcl_call_mode mode) {
    if (!context || imcl_is_forked())
        return;
    imcl_context_retain(context);
    imcl_context_lock(context);
    if (++context->call_depth == 1)
        context->usage.scratch_bytes = 0;
    if (mode == IMCL_CALL_PREPARE && !context->prepare_depth)
        context->prepare_depth = context->call_depth;
}

imcl_status imcl_call_end(imcl_context *context, imcl_status status) {
    IMCL_REQUIRE("call", context);
    IMCL_TRY(imcl_check_not_forked());
    if (context->call_depth == 1) {
        if (status == IMCL_OK)
            status = imcl_staging_flush(context);
        imcl_staging_clear(context);
        // A kernel may have set the fault, and its operation failed before it came to watch it.
        if (status != IMCL_OK && !context->fault_message)
            context->is_fault_clear = false;
    }
    imcl_scratch_reclaim(context, context->call_depth);
    if (status == IMCL_ERROR_MEMORY)
        imcl_context_trim(context);
    if (context->prepare_depth == context->call_depth)
        context->prepare_depth = 0;
    context->call_depth--;
    imcl_context_unlock(context, status);
    imcl_context_release(context);
    return status;
}
