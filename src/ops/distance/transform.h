#ifndef IMCL_OPS_DISTANCE_TRANSFORM_H
#define IMCL_OPS_DISTANCE_TRANSFORM_H

#include "ops/distance/passes.h"

// Runs a checked and planned job in one piece. What comes next can reuse its scratch memory.
imcl_status imcl_distance_transform(imcl_distance_job job);

#endif
