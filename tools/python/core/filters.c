// Operations from values to values: Gaussians, fusion, pyramids and resampling.
#include "call.h"

static bool begin_gaussian(call_frame *call, PyObject *args, imcl_gaussian_params *params) {
    *params = (imcl_gaussian_params)IMCL_GAUSSIAN_DEFAULTS;
    return begin_call(call, args, "(ddd)(iii)O&O&|O&d", params->sigma, params->sigma + 1,
                      params->sigma + 2, params->order, params->order + 1, params->order + 2,
                      to_bool, &params->per_sample, to_bool, &params->across_scale, to_bool,
                      &params->fill_only, &params->least_weight);
}

typedef imcl_status gaussian_fn(imcl_image *, imcl_image *, const imcl_gaussian_params *);

static PyObject *filter(PyObject *args, gaussian_fn *operation) {
    call_frame call;
    imcl_gaussian_params params;
    return none_if(begin_gaussian(&call, args, &params) &&
                   end_call(&call, operation(call.images[0], call.images[1], &params)));
}

FUNCTION(gaussian) {
    return filter(args, imcl_gaussian);
}

FUNCTION(gradient_magnitude) {
    return filter(args, imcl_gradient_magnitude);
}

FUNCTION(laplacian) {
    return filter(args, imcl_laplacian);
}

FUNCTION(gaussian_masked) {
    call_frame call;
    imcl_gaussian_params params;
    return none_if(begin_gaussian(&call, args, &params) &&
                   end_call(&call, imcl_gaussian_masked(call.images[0], call.images[1],
                                                        call.images[2], &params)));
}

FUNCTION(gaussian_reach) {
    double sigma = 0;
    return PyArg_ParseTuple(args, "d", &sigma) ? PyFloat_FromDouble(imcl_gaussian_reach(sigma))
                                               : NULL;
}

// The frames are the last operands.
static bool begin_fusion(call_frame *call, PyObject *args, imcl_fusion_params *params) {
    *params = (imcl_fusion_params)IMCL_FUSION_DEFAULTS;
    return begin_call(call, args, "ii|ddd", &params->weighting, &params->levels, &params->contrast,
                      &params->saturation, &params->exposedness);
}

typedef imcl_status fusion_fn(imcl_image *const *, int, imcl_image *, const imcl_fusion_params *);

static PyObject *weigh(PyObject *args, fusion_fn *operation) {
    call_frame call;
    imcl_fusion_params params;
    return none_if(
        begin_fusion(&call, args, &params) &&
        end_call(&call, operation(call.images + 1, call.count - 1, call.images[0], &params)));
}

FUNCTION(fuse) {
    return weigh(args, imcl_fuse);
}

FUNCTION(fusion_weights) {
    return weigh(args, imcl_fusion_weights);
}

FUNCTION(blend) {
    call_frame call;
    imcl_fusion_params params;
    return none_if(begin_fusion(&call, args, &params) &&
                   end_call(&call, imcl_blend(call.images + 2, call.count - 2, call.images[1],
                                              call.images[0], &params)));
}

FUNCTION(pyramid_levels) {
    Py_ssize_t height = 0, width = 0;
    if (!PyArg_ParseTuple(args, "nn", &height, &width))
        return NULL;
    const imcl_layout layout = imcl_layout_2d(IMCL_U8, width, height);
    return PyLong_FromLong(imcl_pyramid_levels(&layout));
}

FUNCTION(pyramid_reduce) {
    call_frame call;
    return none_if(begin_call(&call, args, "") &&
                   end_call(&call, imcl_pyramid_reduce(call.images[0], call.images[1])));
}

FUNCTION(pyramid_expand) {
    call_frame call;
    bool adds = false;
    return none_if(begin_call(&call, args, "O&", to_bool, &adds) &&
                   end_call(&call, (adds ? imcl_pyramid_expand_add : imcl_pyramid_expand_subtract)(
                                       call.images[0], call.images[1], call.images[2])));
}

FUNCTION(resample) {
    call_frame call;
    imcl_resample_params params = IMCL_RESAMPLE_DEFAULTS;
    imcl_affine map = IMCL_AFFINE_IDENTITY;
    double *x = map.matrix[0], *y = map.matrix[1], *z = map.matrix[2], *offset = map.offset;
    return none_if(begin_call(&call, args, "iO&d((ddd)(ddd)(ddd))(ddd)", &params.interpolation,
                              to_bool, &params.fill_outside, &params.fill, x, x + 1, x + 2, y,
                              y + 1, y + 2, z, z + 1, z + 2, offset, offset + 1, offset + 2) &&
                   end_call(&call, imcl_resample(call.images[0], &map, call.images[1], &params)));
}

FUNCTION(resample_field) {
    call_frame call;
    imcl_resample_params params = IMCL_RESAMPLE_DEFAULTS;
    return none_if(begin_call(&call, args, "iO&d", &params.interpolation, to_bool,
                              &params.fill_outside, &params.fill) &&
                   end_call(&call, imcl_resample_field(call.images[0], call.images[1],
                                                       call.images[2], &params)));
}

PyMethodDef filter_functions[] = {ENTRY(gaussian),       ENTRY(gradient_magnitude),
                                  ENTRY(laplacian),      ENTRY(gaussian_masked),
                                  ENTRY(gaussian_reach), ENTRY(fuse),
                                  ENTRY(fusion_weights), ENTRY(blend),
                                  ENTRY(pyramid_levels), ENTRY(pyramid_reduce),
                                  ENTRY(pyramid_expand), ENTRY(resample),
                                  ENTRY(resample_field), {0}};
