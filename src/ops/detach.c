#include "ops/detach.h"
#include "imcl/convert.h"
#include "imcl/kernel.h"
#include "runtime/image.h"

imcl_status imcl_borrow_like(const imcl_image *model, imcl_type type, int channels,
                             imcl_image **image) {
    const imcl_layout layout = imcl_layout_like(&model->layout, type, channels);
    return imcl_scratch_image(imcl_image_context(model), &layout, image);
}

imcl_status imcl_detach(imcl_image **input, const imcl_image *output, imcl_image **copy) {
    if (!imcl_images_clash(*input, output))
        return IMCL_OK;
    IMCL_TRY(imcl_scratch_image(imcl_image_context(*input), &(*input)->layout, copy));
    IMCL_TRY(imcl_convert(*input, *copy));
    *input = *copy;
    return IMCL_OK;
}

imcl_status imcl_write_apart(bool overlaps, imcl_image *output,
                             imcl_status (*write)(const void *job, imcl_image *output),
                             const void *job) {
    if (!overlaps)
        return write(job, output);
    imcl_image *apart = NULL;
    IMCL_TRY(imcl_scratch_image(imcl_image_context(output), &output->layout, &apart));
    imcl_status status = write(job, apart);
    if (status == IMCL_OK)
        status = imcl_convert(apart, output);
    imcl_image_release(apart);
    return status;
}
