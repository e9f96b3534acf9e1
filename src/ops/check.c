#include "ops/check.h"

#include <string.h>

imcl_status imcl_check_output(const char *operation, const char *role, const imcl_image *output,
                              const imcl_image *input, int channels) {
    IMCL_TRY(imcl_image_check(imcl_image_context(input), operation, role, output, IMCL_DISCARD));
    const imcl_layout *out = &output->layout, *in = &input->layout;
    if (memcmp(out->size, in->size, sizeof in->size) != 0)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: %s is %s, input is %s", operation, role,
                         imcl_layout_size_text(out).text, imcl_layout_size_text(in).text);
    if (out->channels != channels)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: %s has %d channels and needs %d", operation,
                         role, out->channels, channels);
    return IMCL_OK;
}

imcl_status imcl_check_computable(const char *operation, const char *role,
                                  const imcl_image *image) {
    const imcl_device_info *device = imcl_context_device(imcl_image_context(image));
    if (image->layout.type == IMCL_F64 && !device->has_fp64)
        return IMCL_FAIL(IMCL_ERROR_UNSUPPORTED, "%s: %s is f64, and %s has no fp64; use f32",
                         operation, role, device->name);
    return IMCL_OK;
}
