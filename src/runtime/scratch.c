// The scratch pool. The queue runs in order, so a block can be lent again while its last user is
// still waiting to run.
#include "runtime/scratch.h"
#include "runtime/call.h"
#include "runtime/image.h"
#include "runtime/table_copy.h"

#include <stdlib.h>

typedef imcl_scratch_block block;

// A block is not lent if it would waste more than this share of the memory that is free.
enum { WASTED_SHARE = 64 };

static void drop(imcl_context *context, block **link) {
    block *dropped = *link;
    *link = dropped->next;
    context->usage.pooled_bytes -= dropped->capacity;
    if (dropped->buffer)
        clReleaseMemObject(dropped->buffer);
    free(dropped);
}

// With no capacity, it gets no buffer.
static imcl_status add(imcl_context *context, size_t capacity, block **added) {
    block *made = calloc(1, sizeof *made);
    if (!made)
        return IMCL_FAIL_HOST_MEMORY(sizeof *made);
    const imcl_status status =
        capacity ? imcl_context_allocate(context, 0, capacity, &made->buffer) : IMCL_OK;
    if (status != IMCL_OK) {
        free(made);
        return status;
    }
    block **link = &context->scratch;
    while (*link && (*link)->capacity < capacity)
        link = &(*link)->next;
    made->capacity = capacity;
    made->next = *link;
    *added = *link = made;
    context->usage.pooled_bytes += capacity;
    if (capacity)
        imcl_log(context, IMCL_LOG_DEBUG, "allocated %zu bytes of scratch memory", capacity);
    return IMCL_OK;
}

// The smallest idle block that fits. Failing that, a new one replaces the largest idle one that is
// too small, so that the pool does not fill with those.
static imcl_status find_or_grow(imcl_context *context, size_t bytes, block **found) {
    block **too_small = NULL;
    for (block **link = &context->scratch; *link; link = &(*link)->next) {
        if ((*link)->lent_to_depth)
            continue;
        if ((*link)->capacity < bytes) {
            too_small = link;
        } else if ((*link)->capacity - bytes <= imcl_context_free_bytes(context) / WASTED_SHARE) {
            *found = *link;
            return IMCL_OK;
        } else {
            break;
        }
    }
    if (too_small)
        drop(context, too_small);
    return add(context, bytes, found);
}

imcl_status imcl_scratch_lend(imcl_context *context, size_t bytes, int depth, bool has_own_memory,
                              block **lent) {
    IMCL_TRY(imcl_check_not_forked());
    if (depth == 0)
        return IMCL_FAIL(IMCL_ERROR_STATE, "scratch: no call is open; see imcl_call_begin");
    uint64_t in_use = bytes, wasted = 0;
    for (const block *each = context->scratch; each; each = each->next) {
        in_use += each->lent_to_depth ? each->lent_bytes : 0;
        wasted += each->lent_to_depth && each->buffer ? each->capacity - each->lent_bytes : 0;
    }
    imcl_call_note_use(context, in_use + wasted, bytes);
    if (!context->measure_depth && context->usage.scratch_bytes < in_use)
        context->usage.scratch_bytes = in_use;
    IMCL_TRY(has_own_memory || context->measure_depth
                 ? add(context, 0, lent)
                 : find_or_grow(context, bytes ? bytes : 1, lent));
    (*lent)->lent_bytes = bytes;
    (*lent)->lent_to_depth = depth;
    return IMCL_OK;
}

imcl_status imcl_scratch(imcl_context *context, size_t bytes, cl_mem *buffer) {
    IMCL_REQUIRE("scratch", context);
    IMCL_REQUIRE("scratch", buffer);
    block *lent = NULL;
    imcl_context_lock(context);
    const imcl_status status = imcl_scratch_lend(context, bytes, context->call_depth, false, &lent);
    if (status == IMCL_OK)
        *buffer = lent->buffer;
    return imcl_context_unlock(context, status);
}

imcl_status imcl_scratch_image(imcl_context *context, const imcl_layout *layout,
                               imcl_image **image) {
    IMCL_REQUIRE("scratch", image);
    *image = NULL;
    cl_mem buffer = NULL;
    IMCL_TRY(imcl_layout_check(layout));
    IMCL_TRY(imcl_scratch(context, imcl_layout_bytes(layout), &buffer));
    const imcl_layout packed = imcl_layout_packed(layout);
    return buffer ? imcl_image_wrap_buffer(context, &packed, buffer, 0, image)
                  : imcl_image_imagine(context, &packed, IMCL_WRAPPED_BUFFER, image);
}

void imcl_scratch_return(imcl_context *context, block *lent) {
    block **link = &context->scratch;
    while (*link != lent)
        link = &(*link)->next;
    lent->lent_to_depth = 0;
    if (!lent->buffer)
        drop(context, link);
}

void imcl_scratch_reclaim(imcl_context *context, int depth) {
    for (block *each = context->scratch, *next = NULL; each; each = next) {
        next = each->next;
        if (each->lent_to_depth == depth)
            imcl_scratch_return(context, each);
    }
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
