// Holes are the background's components that do not reach the edge.
#include "imcl/label.h"
#include "imcl/morphology.h"
#include "ops/masks/masks.h"

static imcl_status mark_outside(imcl_image *pieces, imcl_image *marks) {
    const int64_t *size = pieces->layout.size;
    int64_t largest_face = 1;
    for (int axis = 0; axis < 3; axis++)
        if (size[axis] > 1)
            largest_face = imcl_max(largest_face, imcl_layout_pixels(&pieces->layout) / size[axis]);
    const imcl_arg args[] = {imcl_arg_image(pieces, IMCL_READ),
                             imcl_arg_image_buffer(marks, IMCL_WRITE)};
    return imcl_combine_masks("mark_outside", largest_face, args, IMCL_COUNT(args));
}

static imcl_status run(imcl_image *mask, imcl_image *filled, int connectivity,
                       imcl_image **background, imcl_image **pieces) {
    IMCL_TRY(imcl_check_mask_input("fill holes", mask, 32));
    IMCL_TRY(imcl_check_mask_output("fill holes", filled, mask));
    int reach = 0;
    IMCL_TRY(imcl_find_reach("fill holes", &mask->layout, connectivity, &reach));
    const imcl_label_params joined = {sizeof joined, connectivity, false};
    IMCL_TRY(imcl_borrow_like(mask, IMCL_U8, 1, background));
    IMCL_TRY(imcl_borrow_like(mask, IMCL_U32, 1, pieces));
    IMCL_TRY(imcl_mark_background(mask, *background));
    IMCL_TRY(imcl_label(*background, *pieces, NULL, &joined));
    imcl_image *marks = *background; // which has served
    IMCL_TRY(mark_outside(*pieces, marks));
    const imcl_arg args[] = {imcl_arg_image(*pieces, IMCL_READ),
                             imcl_arg_image_buffer(marks, IMCL_READ),
                             imcl_arg_image(filled, IMCL_DISCARD)};
    return imcl_combine_masks("add_holes", imcl_count_blocks(mask), args, IMCL_COUNT(args));
}

imcl_status imcl_fill_holes(imcl_image *mask, imcl_image *filled, const imcl_fill_params *params) {
    IMCL_REQUIRE("fill holes", mask);
    IMCL_REQUIRE("fill holes", filled);
    imcl_fill_params own = IMCL_FILL_DEFAULTS;
    IMCL_TRY(imcl_params_merge("fill holes", params, &own));
    imcl_context *context = imcl_image_context(mask);
    imcl_image *background = NULL, *pieces = NULL;
    imcl_operation_begin(context, "fill holes");
    const imcl_status status = run(mask, filled, own.connectivity, &background, &pieces);
    imcl_image_release(background);
    imcl_image_release(pieces);
    return imcl_call_end(context, status);
}
