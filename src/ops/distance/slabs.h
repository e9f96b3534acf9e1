#ifndef IMCL_OPS_DISTANCE_SLABS_H
#define IMCL_OPS_DISTANCE_SLABS_H

#include "ops/distance/passes.h"
#include "runtime/slabs.h"

// `job` is an imcl_distance_job with the plan for the whole mask.
imcl_status imcl_distance_in_slabs(void *job, const imcl_operands *images);

#endif
