// Holes are the background's components that stay when those at the edge are dropped.
#include "imcl/label.h"
#include "imcl/morphology.h"
#include "imcl/selection.h"
#include "ops/masks/masks.h"

static imcl_status run(imcl_image *mask, imcl_image *filled, int connectivity,
                       imcl_image **background, imcl_image **holes) {
    IMCL_TRY(imcl_check_mask_input("filling", mask, 32));
    IMCL_TRY(imcl_check_mask_output("filling", filled, mask));
    int reach = 0;
    IMCL_TRY(imcl_find_reach("filling", &mask->layout, connectivity, &reach));
    const imcl_label_params joined = {sizeof joined, connectivity, false};
    imcl_select_params inside = IMCL_SELECT_DEFAULTS;
    inside.drop_edge = true;
    IMCL_TRY(imcl_borrow_like(mask, IMCL_U8, 1, background));
    IMCL_TRY(imcl_borrow_like(mask, IMCL_U32, 1, holes));
    IMCL_TRY(imcl_mark_background(mask, *background));
    IMCL_TRY(imcl_label(*background, *holes, NULL, &joined));
    // A single voxel is nothing but edge.
    inside.min_voxels = imcl_layout_pixels(&mask->layout) == 1 ? 2 : 0;
    IMCL_TRY(imcl_select_labels(*holes, *holes, NULL, &inside));
    const imcl_arg args[] = {imcl_arg_image(*background, IMCL_READ),
                             imcl_arg_image(*holes, IMCL_READ),
                             imcl_arg_image(filled, IMCL_DISCARD)};
    return imcl_combine_masks("add_holes", args, IMCL_COUNT(args));
}

imcl_status imcl_fill_holes(imcl_image *mask, imcl_image *filled, const imcl_fill_params *params) {
    IMCL_REQUIRE("filling", mask);
    IMCL_REQUIRE("filling", filled);
    imcl_fill_params own = IMCL_FILL_DEFAULTS;
    IMCL_TRY(imcl_params_merge("filling", params, &own));
    imcl_context *context = imcl_image_context(mask);
    imcl_image *background = NULL, *holes = NULL;
    imcl_operation_begin(context, "filling");
    const imcl_status status = run(mask, filled, own.connectivity, &background, &holes);
    imcl_image_release(background);
    imcl_image_release(holes);
    return imcl_call_end(context, status);
}
