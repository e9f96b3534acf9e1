// The sizes of one fusion's pyramids and launches.
#ifndef IMCL_OPS_FUSION_PLAN_H
#define IMCL_OPS_FUSION_PLAN_H

#include "ops/fusion/job.h"
#include "ops/pyramid/sheet.h"

enum { IMCL_MAX_LEVELS = 16 };

typedef struct imcl_fusion_plan {
    imcl_tuning tuning;
    imcl_sheet_grid grid;
    int top; // the coarsest level; the frames are level 0
    int64_t sizes[IMCL_MAX_LEVELS][2];

    // Of cl/fusion/planes.cl.
    imcl_sheet_order plane_order;
    size_t plane_bytes;

    // Of cl/fusion/start.cl.
    int lanes, rows;
    int64_t start_groups;
} imcl_fusion_plan;

imcl_fusion_plan imcl_plan_fusion(const imcl_context *context, const imcl_fusion_job *job);

#endif
