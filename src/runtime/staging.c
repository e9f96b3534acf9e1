// Device copies of wrapped host images, for the length of one call.
#include "runtime/staging.h"
#include "runtime/mailbox.h"
#include "runtime/scratch.h"
#include "runtime/transfer.h"

#include <stdlib.h>

// The context lists these with the latest written last, which is the order to write them back in.
typedef struct imcl_staged_image {
    struct imcl_staged_image *next;
    imcl_image image;
    cl_mem buffer;
    enum { UNREAD, CURRENT, CHANGED } state;
} staged_image;

// The link that points to the image's entry, or the empty one at the end.
static staged_image **find(const imcl_image *image) {
    staged_image **link = &image->storage->context->staged;
    while (*link && !imcl_images_coincide(&(*link)->image, image))
        link = &(*link)->next;
    return link;
}

static imcl_status copy(const staged_image *entry, bool to_device) {
    imcl_context *context = entry->image.storage->context;
    const imcl_layout *layout = &entry->image.layout;
    const size_t bytes = imcl_layout_bytes(layout);
    char *pixels = entry->image.storage->host + entry->image.offset;
    if (imcl_layout_is_packed(layout))
        return to_device ? imcl_upload(context, pixels, entry->buffer, 0, bytes)
                         : imcl_download(context, entry->buffer, 0, bytes, pixels);

    const imcl_layout packed = imcl_layout_packed(layout);
    void *mapped = NULL;
    IMCL_TRY(imcl_map_buffer(context, entry->buffer,
                             to_device ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ, 0, bytes,
                             &mapped));
    if (to_device)
        imcl_layout_copy(layout, pixels, &packed, mapped);
    else
        imcl_layout_copy(&packed, mapped, layout, pixels);
    *(to_device ? &context->usage.uploaded_bytes : &context->usage.downloaded_bytes) += bytes;
    return imcl_unmap_buffer(context, entry->buffer, mapped);
}

imcl_status imcl_staging_flush(imcl_context *context) {
    for (staged_image *entry = context->staged; entry; entry = entry->next) {
        if (entry->state == CHANGED) {
            IMCL_TRY(imcl_mailbox_check(context));
            IMCL_TRY(copy(entry, false));
        }
        entry->state = UNREAD;
    }
    return IMCL_OK;
}

static bool was_changed_through_another(const staged_image *entry) {
    // Changes from before the entry's own are already overwritten or included in it.
    const staged_image *other =
        entry->state == CHANGED ? entry->next : entry->image.storage->context->staged;
    for (; other; other = other->next)
        if (other->state == CHANGED && imcl_images_overlap(&other->image, &entry->image))
            return true;
    return false;
}

static imcl_status add(const imcl_image *image, staged_image **link) {
    cl_mem buffer = NULL;
    IMCL_TRY(
        imcl_scratch_until(image->storage->context, imcl_layout_bytes(&image->layout), 1, &buffer));
    *link = malloc(sizeof **link);
    if (!*link)
        return IMCL_FAIL_HOST_MEMORY(sizeof **link);
    **link = (staged_image){.image = *image, .buffer = buffer, .state = UNREAD};
    imcl_storage_retain(image->storage);
    return IMCL_OK;
}

imcl_status imcl_stage(const imcl_image *image, imcl_access access, cl_mem *buffer) {
    imcl_context *context = image->storage->context;
    staged_image **link = find(image);
    if (!*link)
        IMCL_TRY(add(image, link));
    staged_image *entry = *link;
    *buffer = entry->buffer;
    if (access == IMCL_DISCARD || context->prepare_depth)
        return IMCL_OK;
    if (was_changed_through_another(entry))
        IMCL_TRY(imcl_staging_flush(context));
    if (entry->state == UNREAD) {
        IMCL_TRY(copy(entry, true));
        entry->state = CURRENT;
    }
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

void imcl_staging_clear(imcl_context *context) {
    while (context->staged) {
        staged_image *entry = context->staged;
        context->staged = entry->next;
        imcl_storage_release(entry->image.storage);
        free(entry);
    }
}
