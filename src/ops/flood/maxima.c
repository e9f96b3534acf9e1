// Turned over and filled to the prominence, the maxima are the plateaus with no lower neighbour.
#include "imcl/label.h"
#include "imcl/threshold.h"
#include "imcl/watershed.h"
#include "ops/flood/flood.h"

#define DRY (UINT32_MAX - 1) // as in cl/flood/field.cl

static imcl_status run(imcl_flood *flood, int connectivity, imcl_image *maxima) {
    const imcl_layout *grid = &flood->relief->layout;
    IMCL_TRY(imcl_flood_check("maxima", flood));
    IMCL_TRY(imcl_check_mask_output("maxima", maxima, flood->relief));
    IMCL_TRY(imcl_find_reach("maxima", grid, connectivity, &flood->reach));
    if (!(flood->depth >= 0))
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "maxima: prominence is %g; it must be 0 or more",
                         flood->depth);
    IMCL_TRY(imcl_flood_run(flood));
    const imcl_threshold_params dry = {sizeof dry, DRY, DRY, false};
    return imcl_threshold(flood->steps, maxima, &dry);
}

imcl_status imcl_local_maxima(imcl_image *relief, imcl_image *mask, imcl_image *maxima,
                              const imcl_maxima_params *params) {
    IMCL_REQUIRE("maxima", relief);
    IMCL_REQUIRE("maxima", maxima);
    imcl_maxima_params own = IMCL_MAXIMA_DEFAULTS;
    IMCL_TRY(imcl_params_merge("maxima", params, &own));
    imcl_flood flood = {
        .relief = relief, .mask = mask, .depth = own.prominence, .descends = !own.invert};
    imcl_operation_begin(imcl_image_context(relief), "maxima");
    return imcl_flood_end(&flood, run(&flood, own.connectivity, maxima));
}
