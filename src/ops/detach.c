#include "ops/detach.h"
#include "imcl/convert.h"
#include "imcl/kernel.h"
#include "runtime/image.h"

imcl_status imcl_detach(imcl_image **input, const imcl_image *output, imcl_image **copy) {
    if (!imcl_images_overlap(*input, output) || imcl_images_coincide(*input, output))
        return IMCL_OK;
    IMCL_TRY(imcl_scratch_image(imcl_image_context(*input), &(*input)->layout, copy));
    IMCL_TRY(imcl_convert(*input, *copy));
    *input = *copy;
    return IMCL_OK;
}
