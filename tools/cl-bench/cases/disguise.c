#include "disguise.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void append(char *name, size_t size, const char *word, const char *ending) {
    const size_t used = strlen(name);
    snprintf(name + used, size - used, "+%s%s", word, ending);
}

void disguise_name(const disguise *worn, char *name, size_t size) {
    static const char *const views[VIEW_KINDS] = {"", "cropped", "flipped", "transposed",
                                                  "alternate"};
    if (worn->has_type)
        append(name, size, imcl_type_name(worn->type), "-in");
    if (worn->view)
        append(name, size, views[worn->view], worn->has_outputs ? "" : "-in");
}

// Changes the strides of a packed layout. It returns the offset of its first pixel, and gives the
// bytes that it spans with that.
static int64_t rearrange(imcl_layout *layout, view_kind view, int64_t *bytes) {
    const bool is_transposed = view == VIEW_TRANSPOSED;
    const int64_t pixel = layout->stride[0];
    int64_t offset = view == VIEW_CROPPED ? pixel : 0;
    *bytes = is_transposed ? layout->channel_stride : pixel * (view == VIEW_ALTERNATE ? 2 : 1);
    for (int i = 0; i < layout->axes; i++) {
        const int axis = is_transposed ? layout->axes - 1 - i : i;
        layout->stride[axis] = *bytes;
        if (view == VIEW_FLIPPED && axis < 2) {
            offset += (layout->size[axis] - 1) * *bytes;
            layout->stride[axis] = -*bytes;
        }
        *bytes *= layout->size[axis] + (view == VIEW_CROPPED && axis == 0);
    }
    if (is_transposed) {
        layout->channel_stride = *bytes;
        *bytes *= layout->channels;
    }
    return offset;
}

imcl_status disguise_image(imcl_image *packed, imcl_type type, view_kind view, imcl_image **image) {
    const imcl_layout *model = imcl_image_layout(packed);
    imcl_layout layout = imcl_layout_like(model, type, model->channels);
    int64_t bytes = 0;
    const int64_t offset = rearrange(&layout, view, &bytes);
    const imcl_layout line = imcl_layout_1d(type, bytes / (int64_t)imcl_type_size(type));
    imcl_image *whole = NULL;
    imcl_status status = imcl_image_create(imcl_image_context(packed), &line, &whole);
    if (status == IMCL_OK)
        status = imcl_image_view(whole, &layout, offset, image);
    imcl_image_release(whole);
    return status == IMCL_OK ? imcl_convert(packed, *image) : status;
}

double bytes_to_reach(const imcl_image *image) {
    const imcl_layout *layout = imcl_image_layout(image);
    const int64_t pixel = layout->channels * (int64_t)imcl_type_size(layout->type);
    int64_t step = INT64_MAX;
    for (int axis = 0; axis < layout->axes; axis++)
        if (llabs(layout->stride[axis]) < step)
            step = llabs(layout->stride[axis]);
    return (double)imcl_layout_pixels(layout) * (double)(step > pixel ? step : pixel);
}
