#include "imcl/watershed.h"
#include "ops/flood/flood.h"

static imcl_status check(const imcl_flood *flood, const imcl_image *labels) {
    IMCL_TRY(imcl_flood_check("watershed", flood));
    IMCL_TRY(imcl_check_beside("watershed", "seeds", flood->seeds, flood->relief, IMCL_READ));
    IMCL_TRY(imcl_check_channels("watershed", "seeds", flood->seeds, 1));
    IMCL_TRY(imcl_check_integer("watershed", "seeds", flood->seeds));
    IMCL_TRY(imcl_check_output("watershed", "output", labels, flood->relief, 1));
    if (labels->layout.type != flood->seeds->layout.type)
        return IMCL_FAIL(
            IMCL_ERROR_ARGUMENT, "watershed: output is %s; it must be %s, as the seeds are",
            imcl_type_name(labels->layout.type), imcl_type_name(flood->seeds->layout.type));
    return IMCL_OK;
}

static imcl_status paint(const void *job, imcl_image *labels) {
    const imcl_flood *flood = job;
    const int64_t voxels = imcl_layout_pixels(&labels->layout);
    imcl_defines defines = {""};
    imcl_define_type(&defines, "SEED", imcl_type_bits(labels->layout.type));
    imcl_define_index(&defines, voxels);
    const imcl_kernel kernel = {"#include \"imcl/flood/paint.cl\"", defines.text, "paint_basins"};
    const imcl_arg args[] = {imcl_arg_image_buffer(flood->heights, IMCL_WRITE),
                             imcl_arg_image(flood->seeds, IMCL_READ),
                             imcl_arg_image(labels, IMCL_DISCARD)};
    return imcl_launch_items(imcl_image_context(labels), &kernel, voxels, args, IMCL_COUNT(args));
}

static imcl_status run(imcl_flood *flood, int connectivity, imcl_image *labels) {
    IMCL_TRY(check(flood, labels));
    IMCL_TRY(imcl_find_reach("watershed", &flood->relief->layout, connectivity, &flood->reach));
    IMCL_TRY(imcl_flood_run(flood));
    IMCL_TRY(imcl_flood_find_sources(flood));
    return imcl_write_apart(imcl_images_overlap(flood->seeds, labels), labels, paint, flood);
}

imcl_status imcl_watershed(imcl_image *relief, imcl_image *seeds, imcl_image *mask,
                           imcl_image *labels, const imcl_watershed_params *params) {
    IMCL_REQUIRE("watershed", relief);
    IMCL_REQUIRE("watershed", seeds);
    IMCL_REQUIRE("watershed", labels);
    imcl_watershed_params own = IMCL_WATERSHED_DEFAULTS;
    IMCL_TRY(imcl_params_merge("watershed", params, &own));
    imcl_flood flood = {.relief = relief, .mask = mask, .seeds = seeds, .descends = own.invert};
    imcl_operation_begin(imcl_image_context(relief), "watershed");
    return imcl_flood_end(&flood, run(&flood, own.connectivity, labels));
}
