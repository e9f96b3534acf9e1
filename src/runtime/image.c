// The three kinds of image: their lives, and what an operation may ask about them.
#include "runtime/image.h"
#include "runtime/host_memory.h"
#include "runtime/sharing.h"
#include "runtime/transfer.h"

#include <stdlib.h>
#include <string.h>

void imcl_storage_retain(imcl_storage *storage) {
    atomic_fetch_add(&storage->references, 1);
}

void imcl_storage_release(imcl_storage *storage) {
    if (atomic_fetch_sub(&storage->references, 1) > 1)
        return;
    imcl_pinned_release(storage->context, &storage->pinned);
    if (storage->kind == IMCL_CREATED)
        storage->context->image_bytes -= storage->bytes;
    if (storage->owns_host)
        free(storage->host);
    if (storage->buffer)
        clReleaseMemObject(storage->buffer);
    imcl_context_release(storage->context);
    free(storage);
}

void imcl_image_release(imcl_image *image) {
    if (!image || imcl_is_forked())
        return;
    imcl_context *context = image->storage->context;
    imcl_context_lock(context);
    if (image->storage->mapped_by == image) {
        imcl_image_unmap(image);
        image->storage->mapped_by = NULL; // even if that failed
    }
    imcl_context_unlock(context, IMCL_OK);
    imcl_storage_release(image->storage);
    free(image);
}

static imcl_status check_new_image(const imcl_context *context, const imcl_layout *layout,
                                   imcl_image **image) {
    IMCL_REQUIRE("image", image);
    *image = NULL;
    IMCL_REQUIRE("image", context);
    IMCL_TRY(imcl_check_not_forked());
    return imcl_layout_check(layout);
}

// Makes the first image of a new storage, which retains its context and buffer.
static imcl_status make_image(const imcl_storage *model, const imcl_layout *layout, int64_t offset,
                              imcl_image **image) {
    imcl_storage *storage = malloc(sizeof *storage);
    if (!storage)
        return IMCL_FAIL_HOST_MEMORY(sizeof *storage);
    *storage = *model;
    atomic_init(&storage->references, 1);
    imcl_context_retain(storage->context);
    if (storage->kind == IMCL_CREATED)
        storage->context->image_bytes += storage->bytes;
    imcl_status status = imcl_check_cl(
        storage->buffer ? clRetainMemObject(storage->buffer) : CL_SUCCESS, "retaining a buffer");
    if (status == IMCL_OK)
        status = imcl_image_view(&(imcl_image){.storage = storage}, layout, offset, image);
    else
        storage->buffer = NULL;
    imcl_storage_release(storage);
    return status;
}

imcl_status imcl_image_create(imcl_context *context, const imcl_layout *layout,
                              imcl_image **image) {
    IMCL_TRY(check_new_image(context, layout, image));
    const imcl_span span = imcl_layout_span(layout);
    imcl_storage storage = {
        .context = context, .kind = IMCL_CREATED, .bytes = (size_t)(span.end - span.first)};
    imcl_context_lock(context);
    imcl_status status = imcl_context_allocate(context, 0, storage.bytes, &storage.buffer);
    if (status == IMCL_OK) {
        status = make_image(&storage, layout, -span.first, image);
        clReleaseMemObject(storage.buffer);
    }
    return imcl_context_unlock(context, status);
}

imcl_status imcl_image_imagine(imcl_context *context, const imcl_layout *layout,
                               imcl_storage_kind kind, imcl_image **image) {
    const imcl_span span = imcl_layout_span(layout);
    const imcl_storage storage = {
        .context = context, .kind = kind, .bytes = (size_t)(span.end - span.first)};
    return make_image(&storage, layout, -span.first, image);
}

imcl_status imcl_image_create_on_host(imcl_context *context, const imcl_layout *layout,
                                      imcl_image **image) {
    IMCL_TRY(imcl_image_imagine(context, layout, IMCL_WRAPPED_HOST, image));
    imcl_storage *storage = (*image)->storage;
    storage->owns_host = true;
    if ((storage->host = imcl_allocate_result(storage->bytes)))
        return IMCL_OK;
    const imcl_status status = IMCL_FAIL_HOST_MEMORY(storage->bytes);
    imcl_image_release(*image);
    *image = NULL;
    return status;
}

imcl_status imcl_image_create_like(const imcl_image *model, imcl_type type, imcl_image **image) {
    IMCL_REQUIRE("image", image);
    *image = NULL;
    IMCL_REQUIRE("image", model);
    const imcl_layout layout = imcl_layout_like(&model->layout, type, model->layout.channels);
    return imcl_image_create(model->storage->context, &layout, image);
}

static imcl_status describe_buffer(imcl_storage *storage) {
    cl_context owner = NULL;
    cl_mem_object_type type = 0;
    const struct {
        cl_mem_info name;
        size_t size;
        void *value;
    } facts[] = {
        {CL_MEM_TYPE, sizeof type, &type},
        {CL_MEM_CONTEXT, sizeof(cl_context), &owner},
        {CL_MEM_SIZE, sizeof storage->bytes, &storage->bytes},
        {CL_MEM_FLAGS, sizeof storage->flags, &storage->flags},
        {CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &storage->parent},
        {CL_MEM_OFFSET, sizeof storage->offset_in_parent, &storage->offset_in_parent},
    };
    for (size_t i = 0; i < IMCL_COUNT(facts); i++)
        IMCL_TRY(imcl_check_cl(
            clGetMemObjectInfo(storage->buffer, facts[i].name, facts[i].size, facts[i].value, NULL),
            "wrapping a buffer"));
    if (type != CL_MEM_OBJECT_BUFFER)
        return imcl_check_cl(CL_INVALID_MEM_OBJECT, "wrapping a buffer");
    return imcl_check_cl(owner == storage->context->cl ? CL_SUCCESS : CL_INVALID_CONTEXT,
                         "wrapping a buffer");
}

imcl_status imcl_image_wrap_buffer(imcl_context *context, const imcl_layout *layout, cl_mem buffer,
                                   size_t offset, imcl_image **image) {
    IMCL_TRY(check_new_image(context, layout, image));
    IMCL_REQUIRE("image", buffer);
    imcl_storage storage = {.context = context, .kind = IMCL_WRAPPED_BUFFER, .buffer = buffer};
    IMCL_TRY(describe_buffer(&storage));
    return make_image(&storage, layout, (int64_t)offset, image);
}

imcl_status imcl_image_wrap_host(imcl_context *context, const imcl_layout *layout, void *pixels,
                                 imcl_image **image) {
    IMCL_TRY(check_new_image(context, layout, image));
    IMCL_REQUIRE("image", pixels);
    const imcl_span span = imcl_layout_span(layout);
    const imcl_storage storage = {.context = context,
                                  .kind = IMCL_WRAPPED_HOST,
                                  .bytes = (size_t)(span.end - span.first),
                                  .host = (char *)pixels + span.first};
    return make_image(&storage, layout, -span.first, image);
}

const imcl_layout *imcl_image_layout(const imcl_image *image) {
    return &image->layout;
}

imcl_layout imcl_image_device_layout(const imcl_image *image) {
    return imcl_image_is_on_host(image) ? imcl_layout_compact(&image->layout) : image->layout;
}

int64_t imcl_image_device_offset(const imcl_image *image) {
    if (!imcl_image_is_on_host(image))
        return image->offset;
    const imcl_layout compact = imcl_layout_compact(&image->layout);
    return (int64_t)imcl_sharing_lead(image) - imcl_layout_span(&compact).first;
}

imcl_context *imcl_image_context(const imcl_image *image) {
    return image->storage->context;
}

imcl_status imcl_image_check(const imcl_context *context, const char *operation, const char *role,
                             const imcl_image *image, imcl_access access) {
    const imcl_storage *storage = image->storage;
    const char *fault = NULL;
    IMCL_TRY(imcl_check_not_forked());
    if (storage->context != context)
        fault = "belongs to another context";
    else if (storage->mapped_by)
        return IMCL_FAIL(IMCL_ERROR_STATE, "%s: %s is mapped; unmap it first", operation, role);
    else if (access != IMCL_READ && access != IMCL_WRITE && access != IMCL_DISCARD)
        fault = "has no valid access mode";
    else if (access != IMCL_READ && imcl_layout_overlaps_itself(&image->layout))
        fault = "is written, but its strides make its pixels overlap";
    return fault ? IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: %s %s", operation, role, fault) : IMCL_OK;
}
