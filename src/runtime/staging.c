// The device's side of wrapped host images, for the length of one call: a copy without the gaps or,
// where that is safe, the host's own memory. An image that the call has read is written through a
// copy, so that a failure leaves the inputs as they were.
#include "runtime/staging.h"
#include "runtime/mailbox.h"
#include "runtime/scratch.h"
#include "runtime/sharing.h"
#include "runtime/transfer.h"

#include <stdlib.h>

// The context lists these with the latest written last, which is the order to write them back in.
typedef struct imcl_staged_image {
    struct imcl_staged_image *next;
    imcl_image image;
    imcl_scratch_block *block; // with no buffer while `shared` is used
    cl_mem shared;
    bool may_share; // until the first flush, after which a driver might hold old values
    bool is_busy;   // a kernel may still be using `shared`
    enum { UNREAD, CURRENT, CHANGED } state;
} staged_image;

// The link that points to the image's entry, or the empty one at the end.
static staged_image **find(const imcl_image *image) {
    staged_image **link = &image->storage->context->staged;
    while (*link && !imcl_images_coincide(&(*link)->image, image))
        link = &(*link)->next;
    return link;
}

static bool is_shared(const staged_image *entry) {
    return entry->shared && !entry->block->buffer;
}

static imcl_status copy(const staged_image *entry, imcl_direction direction) {
    const imcl_image *image = &entry->image;
    const imcl_runs runs = imcl_runs_of_image(&image->layout, image->storage->host + image->offset);
    return imcl_transfer(image->storage->context, &runs, direction, entry->block->buffer,
                         imcl_sharing_lead(image));
}

imcl_status imcl_staging_let_go(imcl_context *context) {
    bool is_busy = false;
    for (const staged_image *entry = context->staged; entry; entry = entry->next)
        is_busy = is_busy || entry->is_busy;
    IMCL_TRY(is_busy ? imcl_context_wait(context) : IMCL_OK);
    for (staged_image *entry = context->staged; entry; entry = entry->next)
        entry->is_busy = false;
    return IMCL_OK;
}

imcl_status imcl_staging_flush(imcl_context *context) {
    for (staged_image *entry = context->staged; entry; entry = entry->next) {
        if (entry->state == CHANGED) {
            IMCL_TRY(imcl_mailbox_check(context));
            IMCL_TRY(is_shared(entry) ? imcl_sharing_publish(&entry->image, entry->shared)
                                      : copy(entry, IMCL_TO_HOST));
        }
        entry->state = UNREAD;
        entry->may_share = false;
    }
    return imcl_staging_let_go(context);
}

static bool overlaps(const staged_image *entry, const staged_image *other) {
    return other != entry && imcl_images_overlap(&other->image, &entry->image);
}

static bool needs_flush(const staged_image *entry, imcl_access access) {
    // Changes from before the entry's own are already overwritten or included in it.
    const staged_image *other =
        entry->state == CHANGED ? entry->next : entry->image.storage->context->staged;
    for (; other; other = other->next)
        if (other->state == CHANGED && (access != IMCL_DISCARD || is_shared(other)) &&
            overlaps(entry, other))
            return true;
    return false;
}

static bool can_share(const staged_image *entry, imcl_access access) {
    if (!entry->may_share || access == IMCL_READ || entry->state == CHANGED)
        return entry->may_share;
    for (const staged_image *other = entry->image.storage->context->staged; other;
         other = other->next)
        if (overlaps(entry, other))
            return false;
    return access == IMCL_DISCARD && entry->state == UNREAD;
}

static size_t bytes_of(const imcl_image *image) {
    const imcl_layout compact = imcl_image_device_layout(image);
    const imcl_span span = imcl_layout_span(&compact);
    const size_t bytes = (size_t)(span.end - span.first);
    return bytes + imcl_sharing_slack(image->storage->context, bytes);
}

static imcl_status add(const imcl_image *image, imcl_access access, staged_image **link) {
    imcl_context *context = image->storage->context;
    staged_image *entry = malloc(sizeof *entry);
    if (!entry)
        return IMCL_FAIL_HOST_MEMORY(sizeof *entry);
    *entry = (staged_image){.image = *image, .may_share = true};
    if (!context->prepare_depth && can_share(entry, access))
        entry->shared = imcl_share(image, access);
    const int depth = context->slab_depth ? context->slab_depth : 1;
    const imcl_status status =
        imcl_scratch_lend(context, bytes_of(image), depth, entry->shared, &entry->block);
    if (status != IMCL_OK) {
        if (entry->shared)
            clReleaseMemObject(entry->shared);
        free(entry);
        return status;
    }
    // What only stands in for memory must not outlast the measuring.
    if (context->measure_depth > depth)
        entry->block->lent_to_depth = context->measure_depth;
    imcl_storage_retain(image->storage);
    *link = entry;
    return IMCL_OK;
}

static imcl_status stop_sharing(staged_image *entry) {
    imcl_context *context = entry->image.storage->context;
    imcl_scratch_block *counted = entry->block, *real = NULL;
    const size_t bytes = counted->lent_bytes;
    counted->lent_bytes = 0;
    imcl_status status = imcl_scratch_lend(context, bytes, counted->lent_to_depth, false, &real);
    counted->lent_bytes = bytes;
    IMCL_TRY(status);
    entry->block = real;
    if ((status = copy(entry, IMCL_FROM_HOST)) == IMCL_OK)
        entry->state = CURRENT;
    else
        entry->block = counted;
    imcl_scratch_return(context, status == IMCL_OK ? counted : real);
    return status;
}

imcl_status imcl_stage(const imcl_image *image, imcl_access access, cl_mem *buffer) {
    imcl_context *context = image->storage->context;
    staged_image **link = find(image);
    if (!*link)
        IMCL_TRY(add(image, access, link));
    staged_image *entry = *link;
    if (!context->prepare_depth) {
        if (needs_flush(entry, access))
            IMCL_TRY(imcl_staging_flush(context));
        if (is_shared(entry) && !can_share(entry, access))
            IMCL_TRY(stop_sharing(entry));
        if (entry->state == UNREAD && access != IMCL_DISCARD) {
            IMCL_TRY(is_shared(entry) ? IMCL_OK : copy(entry, IMCL_FROM_HOST));
            entry->state = CURRENT;
        }
        entry->is_busy = entry->is_busy || is_shared(entry);
    }
    *buffer = is_shared(entry) ? entry->shared : entry->block->buffer;
    return IMCL_OK;
}

void imcl_staging_mark_written(const imcl_image *image) {
    staged_image **link = find(image);
    staged_image *entry = *link;
    if (!entry)
        return;
    *link = entry->next;
    entry->next = NULL;
    entry->state = CHANGED;
    *find(image) = entry;
}

void imcl_staging_drop(imcl_context *context, int depth) {
    for (staged_image **link = &context->staged; *link;) {
        staged_image *entry = *link;
        if (entry->block->lent_to_depth < depth) {
            link = &entry->next;
            continue;
        }
        // The call has failed already, and keeps its own message.
        if (entry->is_busy && clFinish(context->queue) != CL_SUCCESS)
            clFinish(context->queue);
        *link = entry->next;
        if (entry->shared)
            clReleaseMemObject(entry->shared);
        imcl_scratch_return(context, entry->block);
        imcl_storage_release(entry->image.storage);
        free(entry);
    }
}
