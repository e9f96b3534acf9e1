// The scratch pool. The queue runs in order, so a block can be lent again while its last user is
// still waiting to run.
#include "runtime/scratch.h"
#include "imcl/kernel.h"
#include "runtime/layout.h"
#include "runtime/table_copy.h"

#include <stdlib.h>

typedef struct imcl_scratch_block {
    struct imcl_scratch_block *next; // in rising size
    cl_mem buffer;
    size_t capacity;
    size_t lent_bytes;
    int lent_to_depth; // 0 while idle
} block;

static void drop(imcl_context *context, block **link) {
    block *dropped = *link;
    *link = dropped->next;
    context->usage.pooled_bytes -= dropped->capacity;
    clReleaseMemObject(dropped->buffer);
    free(dropped);
}

static imcl_status add(imcl_context *context, size_t bytes, block **added) {
    block *made = calloc(1, sizeof *made);
    if (!made)
        return IMCL_FAIL_HOST_MEMORY(sizeof *made);
    const imcl_status status = imcl_context_allocate(context, 0, bytes, &made->buffer);
    if (status != IMCL_OK) {
        free(made);
        return status;
    }
    block **link = &context->scratch;
    while (*link && (*link)->capacity < bytes)
        link = &(*link)->next;
    made->capacity = bytes;
    made->next = *link;
    *added = *link = made;
    context->usage.pooled_bytes += bytes;
    imcl_log(context, IMCL_LOG_DEBUG, "allocated %zu bytes of scratch memory", bytes);
    return IMCL_OK;
}

// The smallest idle block that fits. Failing that, a new one replaces the largest idle one, so the
// pool never has more blocks than one call has used at once.
static imcl_status find_or_grow(imcl_context *context, size_t bytes, block **found) {
    block **too_small = NULL;
    for (block **link = &context->scratch; *link; link = &(*link)->next) {
        if ((*link)->lent_to_depth)
            continue;
        if ((*link)->capacity >= bytes) {
            *found = *link;
            return IMCL_OK;
        }
        too_small = link;
    }
    if (too_small)
        drop(context, too_small);
    return add(context, bytes, found);
}

imcl_status imcl_scratch_until(imcl_context *context, size_t bytes, int depth, cl_mem *buffer) {
    IMCL_TRY(imcl_check_not_forked());
    if (depth == 0)
        return IMCL_FAIL(IMCL_ERROR_STATE, "scratch: no call is open; see imcl_call_begin");
    block *lent = NULL;
    IMCL_TRY(find_or_grow(context, bytes ? bytes : 1, &lent));
    lent->lent_bytes = bytes;
    lent->lent_to_depth = depth;
    *buffer = lent->buffer;

    uint64_t in_use = 0;
    for (const block *each = context->scratch; each; each = each->next)
        in_use += each->lent_to_depth ? each->lent_bytes : 0;
    if (context->usage.scratch_bytes < in_use)
        context->usage.scratch_bytes = in_use;
    return IMCL_OK;
}

imcl_status imcl_scratch(imcl_context *context, size_t bytes, cl_mem *buffer) {
    IMCL_REQUIRE("scratch", context);
    IMCL_REQUIRE("scratch", buffer);
    imcl_context_lock(context);
    return imcl_context_unlock(context,
                               imcl_scratch_until(context, bytes, context->call_depth, buffer));
}

imcl_status imcl_scratch_image(imcl_context *context, const imcl_layout *layout,
                               imcl_image **image) {
    IMCL_REQUIRE("scratch", image);
    *image = NULL;
    cl_mem buffer = NULL;
    IMCL_TRY(imcl_layout_check(layout));
    IMCL_TRY(imcl_scratch(context, imcl_layout_bytes(layout), &buffer));
    const imcl_layout packed = imcl_layout_packed(layout);
    return imcl_image_wrap_buffer(context, &packed, buffer, 0, image);
}

void imcl_scratch_reclaim(imcl_context *context, int depth) {
    for (block *each = context->scratch; each; each = each->next)
        if (each->lent_to_depth == depth)
            each->lent_to_depth = 0;
}

void imcl_context_trim(imcl_context *context) {
    if (imcl_is_forked())
        return;
    imcl_context_lock(context);
    for (block **link = &context->scratch; *link;) {
        if ((*link)->lent_to_depth)
            link = &(*link)->next;
        else
            drop(context, link);
    }
    imcl_table_copies_trim(context);
    imcl_context_unlock(context, IMCL_OK);
}
