// Views: other layouts over an image's memory.
#include "runtime/image.h"

#include <inttypes.h>
#include <stdlib.h>

static imcl_status check_placement(const imcl_image *parent, const imcl_layout *layout,
                                   int64_t offset) {
    const imcl_storage *storage = parent->storage;
    const imcl_span span = imcl_layout_span(layout);
    const int64_t bytes = (int64_t)storage->bytes;
    if (offset < -parent->offset - span.first || offset > bytes - parent->offset - span.end)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT,
                         "image: %s %s at offset %" PRId64 " spans %" PRId64
                         " bytes, and reaches outside the %" PRId64 " that there are",
                         imcl_layout_size_text(layout).text, imcl_type_name(layout->type), offset,
                         span.end - span.first, bytes);
    if (storage->buffer && !imcl_layout_is_aligned(layout, parent->offset + offset))
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT,
                         "image: on the device, the offset and strides of %s are multiples of %zu",
                         imcl_type_name(layout->type), imcl_type_size(layout->type));
    return IMCL_OK;
}

static imcl_status check_new_view(const imcl_image *parent, imcl_image **view) {
    IMCL_REQUIRE("view", view);
    *view = NULL;
    IMCL_REQUIRE("view", parent);
    return IMCL_OK;
}

imcl_status imcl_image_view(imcl_image *parent, const imcl_layout *layout, int64_t offset,
                            imcl_image **view) {
    IMCL_TRY(check_new_view(parent, view));
    IMCL_TRY(imcl_layout_check(layout));
    IMCL_TRY(check_placement(parent, layout, offset));
    *view = malloc(sizeof **view);
    if (!*view)
        return IMCL_FAIL_HOST_MEMORY(sizeof **view);
    **view = (imcl_image){parent->storage, *layout, parent->offset + offset};
    imcl_storage_retain(parent->storage);
    return IMCL_OK;
}

imcl_image imcl_image_part(const imcl_image *image, const int64_t *origin, const int64_t *size) {
    imcl_image part = *image;
    for (int axis = 0; axis < image->layout.axes; axis++) {
        part.layout.size[axis] = size[axis];
        part.offset += origin[axis] * part.layout.stride[axis];
    }
    return part;
}

imcl_status imcl_image_crop(imcl_image *parent, const int64_t *origin, const int64_t *size,
                            imcl_image **view) {
    IMCL_TRY(check_new_view(parent, view));
    IMCL_REQUIRE("crop", origin);
    IMCL_REQUIRE("crop", size);
    for (int axis = 0; axis < parent->layout.axes; axis++)
        if (origin[axis] < 0 || size[axis] < 1 ||
            size[axis] > parent->layout.size[axis] - origin[axis])
            return IMCL_FAIL(IMCL_ERROR_ARGUMENT,
                             "crop: %" PRId64 " pixels from %c = %" PRId64 " do not lie in %s",
                             size[axis], "xyz"[axis], origin[axis],
                             imcl_layout_size_text(&parent->layout).text);
    const imcl_image part = imcl_image_part(parent, origin, size);
    return imcl_image_view(parent, &part.layout, part.offset - parent->offset, view);
}

imcl_status imcl_image_flip(imcl_image *parent, int axis, imcl_image **view) {
    IMCL_TRY(check_new_view(parent, view));
    imcl_layout layout = parent->layout;
    if (axis < 0 || axis >= layout.axes)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "flip: a %dD image has no axis %d", layout.axes,
                         axis);
    const int64_t offset = (layout.size[axis] - 1) * layout.stride[axis];
    layout.stride[axis] = -layout.stride[axis];
    return imcl_image_view(parent, &layout, offset, view);
}

imcl_status imcl_image_channel(imcl_image *parent, int channel, imcl_image **view) {
    IMCL_TRY(check_new_view(parent, view));
    imcl_layout layout = parent->layout;
    if (channel < 0 || channel >= layout.channels)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "channel: an image of %d has no channel %d",
                         layout.channels, channel);
    layout.channels = 1;
    return imcl_image_view(parent, &layout, channel * layout.channel_stride, view);
}
