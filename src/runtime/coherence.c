// Keeps the host and device sides of an image in step, copying only when the other side is newer.
#include "runtime/coherence.h"
#include "runtime/staging.h"
#include "runtime/transfer.h"

// Discarding a view spares the copy only if no other pixel shares the storage.
static bool needs_old_values(const imcl_image *image, imcl_access access) {
    return access != IMCL_DISCARD || imcl_layout_bytes(&image->layout) < image->storage->bytes;
}

imcl_status imcl_image_bind(imcl_image *image, imcl_access access, imcl_binding *binding) {
    imcl_storage *storage = image->storage;
    if (storage->kind == IMCL_WRAPPED_HOST) {
        *binding = (imcl_binding){.layout = imcl_image_device_layout(image)};
        return imcl_stage(image, access, &binding->buffer);
    }
    *binding = (imcl_binding){storage->buffer, image->offset, image->layout};
    if (storage->device_is_stale && needs_old_values(image, access) &&
        !storage->context->prepare_depth) {
        IMCL_TRY(
            imcl_upload_later(storage->context, storage->host, storage->buffer, storage->bytes));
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

static imcl_status make_host_side(imcl_storage *storage) {
    cl_mem pinned = NULL;
    void *host = NULL;
    IMCL_TRY(
        imcl_context_allocate(storage->context, CL_MEM_ALLOC_HOST_PTR, storage->bytes, &pinned));
    const imcl_status status = imcl_map_buffer(storage->context, pinned, CL_MAP_READ | CL_MAP_WRITE,
                                               0, storage->bytes, &host);
    if (status != IMCL_OK) {
        clReleaseMemObject(pinned);
        return status;
    }
    storage->pinned = pinned;
    storage->host = host;
    return IMCL_OK;
}

imcl_status imcl_image_bring_to_host(imcl_image *image, imcl_access access) {
    imcl_storage *storage = image->storage;
    if (storage->kind == IMCL_WRAPPED_HOST)
        return imcl_staging_flush(storage->context);
    if (!storage->pinned)
        IMCL_TRY(make_host_side(storage));
    if (storage->host_is_stale && needs_old_values(image, access))
        IMCL_TRY(
            imcl_download(storage->context, storage->buffer, 0, storage->bytes, storage->host));
    else
        IMCL_TRY(imcl_context_wait(storage->context)); // an upload may still be reading it
    storage->host_is_stale = false;
    storage->device_is_stale = storage->device_is_stale || access != IMCL_READ;
    return IMCL_OK;
}
