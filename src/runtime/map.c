// The host's access to pixels: map, read and write.
#include "runtime/coherence.h"
#include "runtime/copy.h"
#include "runtime/mailbox.h"
#include "runtime/transfer.h"

static bool is_mapped_in_place(const imcl_storage *storage) {
    return storage->kind == IMCL_WRAPPED_BUFFER ||
           (storage->kind == IMCL_CREATED && storage->context->device.shares_memory);
}

static imcl_status map_in_place(imcl_image *image, imcl_access access, void **pixels) {
    imcl_storage *storage = image->storage;
    const imcl_span span = imcl_layout_span(&image->layout);
    const size_t bytes = (size_t)(span.end - span.first);
    cl_map_flags flags = access == IMCL_READ ? CL_MAP_READ : CL_MAP_READ | CL_MAP_WRITE;
    if (access == IMCL_DISCARD && bytes == imcl_layout_bytes(&image->layout))
        flags = CL_MAP_WRITE_INVALIDATE_REGION;
    IMCL_TRY(imcl_map_buffer(storage->context, storage->buffer, flags,
                             (size_t)(image->offset + span.first), bytes, &storage->mapping));
    *pixels = (char *)storage->mapping - span.first;
    return IMCL_OK;
}

static imcl_status map(imcl_image *image, imcl_access access, void **pixels) {
    imcl_storage *storage = image->storage;
    IMCL_TRY(imcl_image_check(storage->context, "map", "the image", image, access));
    if (!storage->buffer && !storage->host)
        return IMCL_FAIL(IMCL_ERROR_STATE,
                         "map: the image has no memory, as its call only measures");
    if (access != IMCL_DISCARD)
        IMCL_TRY(imcl_mailbox_check(storage->context));
    if (is_mapped_in_place(storage)) {
        IMCL_TRY(map_in_place(image, access, pixels));
    } else {
        IMCL_TRY(imcl_image_bring_to_host(image, access));
        *pixels = (storage->buffer ? storage->pinned.host : storage->host) + image->offset;
    }
    storage->mapped_by = image;
    return IMCL_OK;
}

static imcl_status unmap(imcl_image *image) {
    imcl_storage *storage = image->storage;
    IMCL_TRY(imcl_check_not_forked());
    if (storage->mapped_by != image)
        return IMCL_FAIL(IMCL_ERROR_STATE, "unmap: the image is not mapped");
    storage->mapped_by = NULL;
    if (!is_mapped_in_place(storage))
        return IMCL_OK;
    return imcl_unmap_buffer(storage->context, storage->buffer, storage->mapping);
}

// A packed image that is current on the device is copied with no host side made for it.
static bool is_one_copy_away(const imcl_image *image) {
    return image->storage->buffer && !image->storage->device_is_stale &&
           imcl_layout_is_packed(&image->layout);
}

static imcl_status read_pixels(imcl_image *image, void *packed) {
    imcl_storage *storage = image->storage;
    IMCL_TRY(imcl_image_check(storage->context, "read", "the image", image, IMCL_READ));
    IMCL_TRY(imcl_mailbox_check(storage->context));
    if (is_one_copy_away(image))
        return imcl_download(storage->context, storage->buffer, (size_t)image->offset,
                             imcl_layout_bytes(&image->layout), packed);
    const imcl_layout packed_layout = imcl_layout_packed(&image->layout);
    void *pixels = NULL;
    IMCL_TRY(map(image, IMCL_READ, &pixels));
    imcl_layout_copy(&image->layout, pixels, &packed_layout, packed);
    return unmap(image);
}

static imcl_status write_pixels(imcl_image *image, const void *packed) {
    imcl_storage *storage = image->storage;
    IMCL_TRY(imcl_image_check(storage->context, "write", "the image", image, IMCL_DISCARD));
    if (is_one_copy_away(image)) {
        imcl_image_mark_written(image);
        return imcl_upload(storage->context, packed, storage->buffer, (size_t)image->offset,
                           imcl_layout_bytes(&image->layout));
    }
    const imcl_layout packed_layout = imcl_layout_packed(&image->layout);
    void *pixels = NULL;
    IMCL_TRY(map(image, IMCL_DISCARD, &pixels));
    imcl_layout_copy(&packed_layout, packed, &image->layout, pixels);
    return unmap(image);
}

imcl_status imcl_image_map(imcl_image *image, imcl_access access, void **pixels) {
    IMCL_REQUIRE("map", image);
    IMCL_REQUIRE("map", pixels);
    imcl_context_lock(image->storage->context);
    return imcl_context_unlock(image->storage->context, map(image, access, pixels));
}

imcl_status imcl_image_unmap(imcl_image *image) {
    IMCL_REQUIRE("unmap", image);
    imcl_context_lock(image->storage->context);
    return imcl_context_unlock(image->storage->context, unmap(image));
}

imcl_status imcl_image_read(imcl_image *image, void *packed) {
    IMCL_REQUIRE("read", image);
    IMCL_REQUIRE("read", packed);
    imcl_context_lock(image->storage->context);
    return imcl_context_unlock(image->storage->context, read_pixels(image, packed));
}

imcl_status imcl_image_write(imcl_image *image, const void *packed) {
    IMCL_REQUIRE("write", image);
    IMCL_REQUIRE("write", packed);
    imcl_context_lock(image->storage->context);
    return imcl_context_unlock(image->storage->context, write_pixels(image, packed));
}
