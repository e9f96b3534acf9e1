#ifndef IMCL_OPS_DISTANCE_PASSES_H
#define IMCL_OPS_DISTANCE_PASSES_H

#include "imcl/distance.h"
#include "ops/distance/plan.h"

typedef struct imcl_distance_job {
    imcl_context *context;
    imcl_image *mask, *distances, *nearest;
    imcl_distance_params params;
    imcl_distance_plan plan;

    cl_mem bitmap, before, after; // see cl/distance/sites.cl
    imcl_image *carry, *winners;  // from pass 1 to pass 2: costs, and the y of their sites
    bool is_inside;               // the second run of a signed transform
} imcl_distance_job;

static inline imcl_type imcl_distance_type(const imcl_distance_job *job) {
    return job->distances ? job->distances->layout.type : IMCL_F32;
}

// Pass 0 links the bitmap's words; passes 1 and 2 take lower envelopes.
imcl_status imcl_distance_launch_pass(const imcl_distance_job *job, int pass);

#endif
