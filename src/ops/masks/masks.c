#include "ops/masks/masks.h"
#include "imcl/threshold.h"

enum { QUADS = 2 };

imcl_status imcl_check_mask_input(const char *operation, const imcl_image *input, int voxel_bits) {
    IMCL_TRY(imcl_check_input(operation, "input", input));
    if (imcl_layout_pixels(&input->layout) >> voxel_bits ||
        imcl_layout_longest(&input->layout) - 1 > INT32_MAX)
        return IMCL_FAIL(
            IMCL_ERROR_LIMIT,
            "%s: input is %s; the limits are under 2^%d voxels, and 2^31 along an axis", operation,
            imcl_layout_size_text(&input->layout).text, voxel_bits);
    return IMCL_OK;
}

imcl_status imcl_check_mask_output(const char *operation, const imcl_image *output,
                                   const imcl_image *input) {
    IMCL_TRY(imcl_check_output(operation, "output", output, input, 1));
    if (output->layout.type != IMCL_U8)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: output is %s; it must be u8", operation,
                         imcl_type_name(output->layout.type));
    return IMCL_OK;
}

int64_t imcl_count_blocks(const imcl_image *image) {
    const int64_t *size = image->layout.size;
    return imcl_divide_up(size[0], INT64_C(4) * QUADS) * size[1] * size[2];
}

imcl_defines imcl_block_defines(const imcl_image *image, imcl_type output) {
    imcl_defines defines = {"-DIS_FLAT=1"};
    imcl_define_type(&defines, "OUTPUT", output);
    imcl_define(&defines, "QUADS", QUADS);
    imcl_define_index(&defines, imcl_count_blocks(image));
    return defines;
}

imcl_status imcl_mark_background(imcl_image *input, imcl_image *background) {
    const imcl_threshold_params zero = {sizeof zero, 0, 0, false};
    return imcl_threshold(input, background, &zero);
}

imcl_status imcl_combine_masks(const char *name, int64_t items, const imcl_arg *args,
                               size_t arg_count) {
    const imcl_image *first = args->value.image;
    const imcl_defines defines = imcl_block_defines(first, IMCL_U8);
    const imcl_kernel kernel = {"#include \"imcl/masks/combine.cl\"", defines.text, name};
    return imcl_launch_items(imcl_image_context(first), &kernel, items, args, arg_count);
}
