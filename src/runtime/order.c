// Waiting for the queue, and ordering it against the caller's events.
#include "runtime/mailbox.h"

imcl_status imcl_context_fence(imcl_context *context) {
    IMCL_TRY(imcl_check_not_forked());
    if (!context->is_out_of_order)
        return IMCL_OK;
    return imcl_check_cl(clEnqueueBarrierWithWaitList(context->queue, 0, NULL, NULL),
                         "ordering the queue");
}

imcl_status imcl_context_wait(imcl_context *context) {
    IMCL_TRY(imcl_check_not_forked());
    const imcl_status status =
        imcl_check_cl(clFinish(context->queue), "waiting for %s", context->device.name);
    if (status == IMCL_OK)
        return IMCL_OK;
    imcl_context_lock(context);
    return imcl_context_unlock(context, imcl_explain_memory(context, 0, status));
}

imcl_status imcl_finish(imcl_context *context) {
    IMCL_REQUIRE("finish", context);
    IMCL_TRY(imcl_mailbox_check(context));
    return imcl_context_wait(context);
}

imcl_status imcl_wait_for_event(imcl_context *context, cl_event event) {
    IMCL_REQUIRE("wait for event", context);
    IMCL_REQUIRE("wait for event", event);
    IMCL_TRY(imcl_check_not_forked());
    context->waits_for_first_launches = false;
    return imcl_check_cl(clEnqueueBarrierWithWaitList(context->queue, 1, &event, NULL),
                         "waiting for an event");
}

imcl_status imcl_record_event(imcl_context *context, cl_event *event) {
    IMCL_REQUIRE("record event", context);
    IMCL_REQUIRE("record event", event);
    *event = NULL;
    IMCL_TRY(imcl_check_not_forked());
    // Another queue may wait for the event only once this one is flushed.
    IMCL_TRY(imcl_check_cl(clEnqueueMarkerWithWaitList(context->queue, 0, NULL, event),
                           "recording an event"));
    const cl_int result = clFlush(context->queue);
    if (result != CL_SUCCESS) {
        clReleaseEvent(*event);
        *event = NULL;
    }
    return imcl_check_cl(result, "flushing the queue");
}
