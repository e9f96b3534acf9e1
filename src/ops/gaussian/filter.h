// The coefficients of one axis's filter, worked out in double: see cl/gaussian/recursion.cl.
#ifndef IMCL_OPS_GAUSSIAN_FILTER_H
#define IMCL_OPS_GAUSSIAN_FILTER_H

#include "imcl/gaussian.h"

enum { IMCL_POLES = 2, IMCL_RUNGS = 8 };

// These three go to the kernels.
typedef struct imcl_filter {
    cl_float keep[IMCL_POLES], pull[IMCL_POLES];
    cl_float of_mean[2][IMCL_POLES], of_speed[2][IMCL_POLES], of_sample;
    cl_float shrink, grow, of_reference;
} imcl_filter;

typedef struct imcl_leap {
    cl_float matrix[IMCL_POLES][4];
} imcl_leap;

typedef struct imcl_ladder {
    imcl_leap rungs[IMCL_RUNGS];
} imcl_ladder;

typedef struct imcl_filter_design {
    imcl_filter filter;
    double step[IMCL_POLES][4]; // what one sample of 0 does to a state, less the identity
    double reach;               // in samples; those further away have no effect in float
} imcl_filter_design;

imcl_filter_design imcl_design_filter(const imcl_layout *layout, int axis, int order,
                                      const imcl_gaussian_params *params);

// Whether smoothing along the axis would change anything.
bool imcl_filter_smooths(const imcl_layout *layout, int axis, const imcl_gaussian_params *params);

// What `samples` of 0 do to a state, less the identity.
imcl_leap imcl_make_change(const imcl_filter_design *design, int64_t samples);
// Its lowest rung leaps over `samples`.
imcl_ladder imcl_make_ladder(const imcl_filter_design *design, int64_t samples);

#endif
