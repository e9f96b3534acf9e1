// How one axis's lines are shared out: see cl/gaussian/lines.cl.
#ifndef IMCL_OPS_GAUSSIAN_PLAN_H
#define IMCL_OPS_GAUSSIAN_PLAN_H

#include "runtime/image.h"

// line_cut in cl/gaussian/lines.cl.
typedef struct imcl_gaussian_cut {
    cl_uint lines, length, blocks, chunk;
} imcl_gaussian_cut;

typedef struct imcl_gaussian_teams {
    int lines, chunks;
    int64_t groups;
} imcl_gaussian_teams;

typedef struct imcl_gaussian_plan {
    int line_axes[3]; // by rising stride; 3 is the channels
    bool is_along;
    int simd, room; // the samples that a chunk has room for
    imcl_gaussian_cut cut;
    imcl_gaussian_teams teams, joint_teams;
} imcl_gaussian_plan;

imcl_gaussian_plan imcl_gaussian_make_plan(const imcl_image *input, int axis);

#endif
