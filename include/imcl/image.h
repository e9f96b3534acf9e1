// Images of three kinds, and views of them. None can go stale, and every operation takes any.
#ifndef IMCL_IMAGE_H
#define IMCL_IMAGE_H

#include "imcl/context.h"
#include "imcl/layout.h"

typedef struct imcl_image imcl_image;

typedef enum imcl_access {
    IMCL_READ = 1,
    IMCL_DISCARD = 2, // every pixel will be overwritten, so the old values are not fetched
    IMCL_WRITE = 3,   // pixels may be read and changed; those left alone keep their values
} imcl_access;

// An image in device memory that the library owns. Its values are unspecified until written.
IMCL_API imcl_status imcl_image_create(imcl_context *context, const imcl_layout *layout,
                                       imcl_image **image);
// The same, packed, with the sizes, channels and spacing of `model`.
IMCL_API imcl_status imcl_image_create_like(const imcl_image *model, imcl_type type,
                                            imcl_image **image);

// An image in the caller's buffer, which is retained and used in place.
// Pixel (0, 0, 0) lies `offset` bytes into it.
IMCL_API imcl_status imcl_image_wrap_buffer(imcl_context *context, const imcl_layout *layout,
                                            cl_mem buffer, size_t offset, imcl_image **image);

// An image in the caller's memory, with pixel (0, 0, 0) at `pixels`. Each operation reads it anew
// and writes it before returning. Bytes between the pixels are never touched. A call that fails may
// have written part of an output, unless that is also an input.
IMCL_API imcl_status imcl_image_wrap_host(imcl_context *context, const imcl_layout *layout,
                                          void *pixels, imcl_image **image);

// Views share their parent's pixels and keep them alive.
// The general one has any layout that stays within the original image's memory, and starts
// `offset` bytes from the parent's pixel (0, 0, 0). Use it to transpose, subsample or respace.
IMCL_API imcl_status imcl_image_view(imcl_image *parent, const imcl_layout *layout, int64_t offset,
                                     imcl_image **view);
// `origin` and `size` have one entry for each of the parent's axes.
IMCL_API imcl_status imcl_image_crop(imcl_image *parent, const int64_t *origin, const int64_t *size,
                                     imcl_image **view);
IMCL_API imcl_status imcl_image_flip(imcl_image *parent, int axis, imcl_image **view);
IMCL_API imcl_status imcl_image_channel(imcl_image *parent, int channel, imcl_image **view);

// Enqueued work that uses the image still completes. NULL is allowed.
IMCL_API void imcl_image_release(imcl_image *image);

// Both are borrowed, and last as long as the image.
IMCL_API const imcl_layout *imcl_image_layout(const imcl_image *image);
IMCL_API imcl_context *imcl_image_context(const imcl_image *image);

// Waits, and gives the host address of pixel (0, 0, 0); the layout's strides apply. Until it is
// unmapped, operating on or mapping the image or any view of the same pixels is an error.
// A created image is mapped in pinned memory, and copied only when the other side is newer; or, on
// a device that shares memory, where it lies.
IMCL_API imcl_status imcl_image_map(imcl_image *image, imcl_access access, void **pixels);
IMCL_API imcl_status imcl_image_unmap(imcl_image *image);

// Copy all pixels to or from imcl_layout_bytes of packed host memory, and wait.
IMCL_API imcl_status imcl_image_read(imcl_image *image, void *packed);
IMCL_API imcl_status imcl_image_write(imcl_image *image, const void *packed);

#endif
