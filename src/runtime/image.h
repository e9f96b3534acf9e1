#ifndef IMCL_RUNTIME_IMAGE_H
#define IMCL_RUNTIME_IMAGE_H

#include "imcl/kernel.h"
#include "runtime/context.h"
#include "runtime/layout.h"

typedef enum imcl_storage_kind {
    IMCL_CREATED,
    IMCL_WRAPPED_BUFFER,
    IMCL_WRAPPED_HOST,
} imcl_storage_kind;

// The memory behind an image and all its views.
typedef struct imcl_storage {
    atomic_int references;
    imcl_context *context;
    imcl_storage_kind kind;
    size_t bytes;
    cl_mem buffer; // NULL for a wrapped host image
    char *host;    // of a wrapped host image
    bool owns_host;

    // Of a wrapped buffer: the flags, and where it lies if it is a sub-buffer.
    cl_mem_flags flags;
    cl_mem parent;
    size_t offset_in_parent;

    // Of a created image. At most one side is stale. A device that shares memory has only one.
    imcl_pinned pinned;
    bool host_is_stale, device_is_stale;

    const imcl_image *mapped_by;
    void *mapping; // of a buffer that is mapped in place
} imcl_storage;

struct imcl_image {
    imcl_storage *storage;
    imcl_layout layout;
    int64_t offset; // of pixel (0, 0, 0) in the storage
};

void imcl_storage_retain(imcl_storage *storage);
void imcl_storage_release(imcl_storage *storage);

// An image with no memory, for a call that only measures.
imcl_status imcl_image_imagine(imcl_context *context, const imcl_layout *layout,
                               imcl_storage_kind kind, imcl_image **image);
// A wrapped host image in memory of its own.
imcl_status imcl_image_create_on_host(imcl_context *context, const imcl_layout *layout,
                                      imcl_image **image);
// A crop that neither needs releasing nor keeps `image` alive.
imcl_image imcl_image_part(const imcl_image *image, const int64_t *origin, const int64_t *size);

static inline bool imcl_image_is_on_host(const imcl_image *image) {
    return image && image->storage->kind == IMCL_WRAPPED_HOST;
}

// The layout and the offset that kernels see.
imcl_layout imcl_image_device_layout(const imcl_image *image);
int64_t imcl_image_device_offset(const imcl_image *image);
// Fills one parameter, with the image's buffer alone: for kernels that get those two otherwise.
imcl_arg imcl_arg_image_buffer(imcl_image *image, imcl_access access);

// Whether two images may share a byte.
bool imcl_images_overlap(const imcl_image *a, const imcl_image *b);
// Whether two images are the same view of the same pixels.
bool imcl_images_coincide(const imcl_image *a, const imcl_image *b);
// Whether writing a pixel of `output` may change another pixel of `input`.
bool imcl_images_clash(const imcl_image *input, const imcl_image *output);

// Whether `image` can be used now for `access`. The error names the operation and the image's role.
imcl_status imcl_image_check(const imcl_context *context, const char *operation, const char *role,
                             const imcl_image *image, imcl_access access);

#endif
