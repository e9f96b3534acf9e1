#include "dropping.h"
#include "parse.h"

#include <math.h>

bool dropping_parse(dropping *rules) {
    imcl_select_params *params = &rules->params;
    *params = (imcl_select_params)IMCL_SELECT_DEFAULTS;
    params->drop_edge = rules->edge != NULL;
    rules->is_asked =
        rules->volume_text || rules->least || rules->most || rules->edge || rules->largest;
    return (!rules->volume_text ||
            parse_amount("min-volume", rules->volume_text, &rules->min_volume)) &&
           parse_count("min-size", rules->least, 0, &params->min_voxels) &&
           parse_count("max-size", rules->most, fmax((double)params->min_voxels, 1),
                       &params->max_voxels) &&
           parse_count("keep-largest", rules->largest, 1, &params->keep_largest);
}

imcl_status dropping_apply(const dropping *rules, imcl_image *labels, uint64_t *count) {
    const imcl_layout *grid = imcl_image_layout(labels);
    imcl_select_params params = rules->params;
    // A spacing that was stored as a float must not drop a component of just that volume.
    double voxels = rules->min_volume * (1 - 1e-6);
    for (int axis = 0; axis < grid->axes; axis++)
        voxels /= grid->spacing[axis];
    params.min_voxels = (uint64_t)fmin(fmax(ceil(voxels), (double)params.min_voxels), 0x1p63);
    return rules->is_asked ? imcl_select_labels(labels, labels, count, &params) : IMCL_OK;
}
