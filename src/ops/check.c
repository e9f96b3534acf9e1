#include "ops/check.h"
#include "imcl/label.h"

#include <inttypes.h>
#include <string.h>

imcl_status imcl_check_input(const char *operation, const char *role, const imcl_image *input) {
    IMCL_TRY(imcl_image_check(imcl_image_context(input), operation, role, input, IMCL_READ));
    if (input->layout.channels != 1)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT,
                         "%s: %s has %d channels; pick one with imcl_image_channel", operation,
                         role, input->layout.channels);
    return IMCL_OK;
}

imcl_status imcl_check_beside(const char *operation, const char *role, const imcl_image *image,
                              const imcl_image *input, imcl_access access) {
    IMCL_TRY(imcl_image_check(imcl_image_context(input), operation, role, image, access));
    const imcl_layout *own = &image->layout, *in = &input->layout;
    if (memcmp(own->size, in->size, sizeof in->size) != 0)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: %s is %s, input is %s", operation, role,
                         imcl_layout_size_text(own).text, imcl_layout_size_text(in).text);
    return IMCL_OK;
}

imcl_status imcl_check_channels(const char *operation, const char *role, const imcl_image *image,
                                int channels) {
    if (image->layout.channels != channels)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: %s has %d channels and needs %d", operation,
                         role, image->layout.channels, channels);
    return IMCL_OK;
}

imcl_status imcl_check_output(const char *operation, const char *role, const imcl_image *output,
                              const imcl_image *input, int channels) {
    IMCL_TRY(imcl_check_beside(operation, role, output, input, IMCL_DISCARD));
    return imcl_check_channels(operation, role, output, channels);
}

imcl_status imcl_check_computable(const char *operation, const char *role,
                                  const imcl_image *image) {
    const imcl_device_info *device = imcl_context_device(imcl_image_context(image));
    if (image->layout.type == IMCL_F64 && !device->has_fp64)
        return IMCL_FAIL(IMCL_ERROR_UNSUPPORTED, "%s: %s is f64, and %s has no fp64; use f32",
                         operation, role, device->name);
    return IMCL_OK;
}

imcl_status imcl_check_has_white(const char *operation, const char *role, const imcl_image *image) {
    const imcl_type type = image->layout.type;
    if (type != IMCL_U8 && type != IMCL_U16 && type != IMCL_F32)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: %s is %s; it must be u8, u16 or f32", operation,
                         role, imcl_type_name(type));
    return IMCL_OK;
}

imcl_status imcl_check_integer(const char *operation, const char *role, const imcl_image *image) {
    if (imcl_type_is_float(image->layout.type))
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: %s is %s; labels must have an integer type",
                         operation, role, imcl_type_name(image->layout.type));
    return IMCL_OK;
}

imcl_status imcl_check_narrow(const char *operation, const imcl_image *input) {
    if (imcl_type_size(input->layout.type) > sizeof(uint32_t))
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT,
                         "%s: input is %s; convert it to a type of up to 32 bits", operation,
                         imcl_type_name(input->layout.type));
    return IMCL_OK;
}

imcl_status imcl_check_slice(const char *operation, const imcl_image *input) {
    if (input->layout.size[2] > 1)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: input is %s; it must be one 2D slice", operation,
                         imcl_layout_size_text(&input->layout).text);
    return IMCL_OK;
}

imcl_status imcl_find_reach(const char *operation, const imcl_layout *grid, int connectivity,
                            int *reach) {
    static const struct {
        int neighbours, axes, reach;
    } kinds[] = {{2, 1, 1}, {4, 2, 1}, {8, 2, 2}, {6, 3, 1}, {18, 3, 2}, {26, 3, 3}};
    static const char *const choices[] = {"2", "4 or 8", "6, 18 or 26"};
    int axes[3];
    const int long_axes = imcl_layout_long_axes(grid, axes);
    *reach = connectivity == IMCL_ALL_NEIGHBOURS && long_axes ? long_axes : 1;
    if (connectivity == IMCL_FACES || connectivity == IMCL_ALL_NEIGHBOURS)
        return IMCL_OK;
    for (size_t i = 0; i < IMCL_COUNT(kinds); i++) {
        if (kinds[i].neighbours == connectivity && kinds[i].axes >= long_axes &&
            kinds[i].axes <= grid->axes) {
            while (*reach < kinds[i].reach && *reach < long_axes)
                ++*reach;
            return IMCL_OK;
        }
    }
    return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: connectivity is %d; in a %dD image it must be %s",
                     operation, connectivity, grid->axes, choices[grid->axes - 1]);
}

imcl_status imcl_check_count(const char *operation, uint64_t count, const imcl_image *labels) {
    const imcl_type type = labels->layout.type;
    if (count > imcl_type_max(type))
        return IMCL_FAIL(IMCL_ERROR_OVERFLOW,
                         "%s: there are %" PRIu64 " labels; output is %s, which ends at %" PRIu64,
                         operation, count, imcl_type_name(type), imcl_type_max(type));
    return IMCL_OK;
}
