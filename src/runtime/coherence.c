// Keeps the host and device sides of an image in step, copying only when the other side is newer.
#include "runtime/coherence.h"
#include "runtime/staging.h"
#include "runtime/transfer.h"

// Discarding a view spares the copy only if no other pixel shares the storage.
static bool needs_old_values(const imcl_image *image, imcl_access access) {
    return access != IMCL_DISCARD || imcl_layout_bytes(&image->layout) < image->storage->bytes;
}

static imcl_status copy_whole(const imcl_storage *storage, imcl_direction direction) {
    return imcl_transfer_start(storage->context, storage->pinned.host, direction, storage->buffer,
                               0, storage->bytes, NULL);
}

imcl_status imcl_image_bind(imcl_image *image, imcl_access access, imcl_binding *binding) {
    imcl_storage *storage = image->storage;
    if (storage->kind == IMCL_WRAPPED_HOST) {
        *binding =
            (imcl_binding){NULL, imcl_image_device_offset(image), imcl_image_device_layout(image)};
        return imcl_stage(image, access, &binding->buffer);
    }
    *binding = (imcl_binding){storage->buffer, image->offset, image->layout};
    if (storage->device_is_stale && needs_old_values(image, access) &&
        !storage->context->prepare_depth) {
        IMCL_TRY(copy_whole(storage, IMCL_FROM_HOST));
        storage->device_is_stale = false;
    }
    return IMCL_OK;
}

void imcl_image_mark_written(imcl_image *image) {
    if (image->storage->kind == IMCL_WRAPPED_HOST)
        imcl_staging_mark_written(image);
    image->storage->host_is_stale = true;
    image->storage->device_is_stale = false;
}

imcl_status imcl_image_bring_to_host(imcl_image *image, imcl_access access) {
    imcl_storage *storage = image->storage;
    if (storage->kind == IMCL_WRAPPED_HOST)
        return imcl_staging_flush(storage->context);
    if (!storage->pinned.buffer)
        IMCL_TRY(imcl_pinned_create(storage->context, storage->bytes, &storage->pinned));
    if (storage->host_is_stale && needs_old_values(image, access))
        IMCL_TRY(copy_whole(storage, IMCL_TO_HOST));
    IMCL_TRY(imcl_context_wait(storage->context)); // also for an upload that may still read it
    storage->host_is_stale = false;
    storage->device_is_stale = storage->device_is_stale || access != IMCL_READ;
    return IMCL_OK;
}
