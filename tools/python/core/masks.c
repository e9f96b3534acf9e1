// Operations that make or take masks: distances, thresholds, morphology and floods.
#include "call.h"

FUNCTION(distance) {
    call_frame call;
    imcl_distance_params params = IMCL_DISTANCE_DEFAULTS;
    return none_if(
        begin_call(&call, args, "O&O&O&O&", to_bool, &params.invert, to_bool, &params.squared,
                   to_bool, &params.is_signed, to_bool, &params.per_label) &&
        end_call(&call, imcl_distance(call.images[0], call.images[1], call.images[2], &params)));
}

FUNCTION(distance_pass) {
    call_frame call;
    int axis = 0;
    return none_if(begin_call(&call, args, "i", &axis) &&
                   end_call(&call, imcl_distance_pass(call.images[0], axis, call.images[1])));
}

FUNCTION(threshold) {
    call_frame call;
    imcl_threshold_params params = IMCL_THRESHOLD_DEFAULTS;
    return none_if(begin_call(&call, args, "ddO&", &params.lower, &params.upper, to_bool,
                              &params.exclude_lower) &&
                   end_call(&call, imcl_threshold(call.images[0], call.images[1], &params)));
}

FUNCTION(otsu) {
    call_frame call;
    double level = 0;
    return begin_call(&call, args, "") && end_call(&call, imcl_otsu(call.images[0], &level))
               ? PyFloat_FromDouble(level)
               : NULL;
}

FUNCTION(morphology) {
    call_frame call;
    imcl_morphology_params params = IMCL_MORPHOLOGY_DEFAULTS;
    return none_if(begin_call(&call, args, "id", &params.kind, &params.radius) &&
                   end_call(&call, imcl_morphology(call.images[0], call.images[1], &params)));
}

FUNCTION(grow_labels) {
    call_frame call;
    imcl_grow_params params = IMCL_GROW_DEFAULTS;
    return none_if(begin_call(&call, args, "d", &params.distance) &&
                   end_call(&call, imcl_grow_labels(call.images[0], call.images[1], &params)));
}

FUNCTION(fill_holes) {
    call_frame call;
    imcl_fill_params params = IMCL_FILL_DEFAULTS;
    return none_if(begin_call(&call, args, "i", &params.connectivity) &&
                   end_call(&call, imcl_fill_holes(call.images[0], call.images[1], &params)));
}

FUNCTION(compare_masks) {
    call_frame call;
    imcl_mask_scores scores = {0};
    if (!begin_call(&call, args, "") ||
        !end_call(&call, imcl_compare_masks(call.images[0], call.images[1], &scores)))
        return NULL;
    return Py_BuildValue("(KK)Kdddd", U64(scores.voxels[0]), U64(scores.voxels[1]),
                         U64(scores.shared_voxels), scores.dice, scores.hausdorff,
                         scores.hausdorff_95, scores.mean_distance);
}

FUNCTION(local_maxima) {
    call_frame call;
    imcl_maxima_params params = IMCL_MAXIMA_DEFAULTS;
    return none_if(begin_call(&call, args, "idO&", &params.connectivity, &params.prominence,
                              to_bool, &params.invert) &&
                   end_call(&call, imcl_local_maxima(call.images[0], call.images[1], call.images[2],
                                                     &params)));
}

FUNCTION(watershed) {
    call_frame call;
    imcl_watershed_params params = IMCL_WATERSHED_DEFAULTS;
    return none_if(begin_call(&call, args, "iO&", &params.connectivity, to_bool, &params.invert) &&
                   end_call(&call, imcl_watershed(call.images[0], call.images[1], call.images[2],
                                                  call.images[3], &params)));
}

PyMethodDef mask_functions[] = {ENTRY(distance),
                                ENTRY(distance_pass),
                                ENTRY(threshold),
                                ENTRY(otsu),
                                ENTRY(morphology),
                                ENTRY(grow_labels),
                                ENTRY(fill_holes),
                                ENTRY(compare_masks),
                                ENTRY(local_maxima),
                                ENTRY(watershed),
                                {0}};
