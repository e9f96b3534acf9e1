// One call of exposure fusion, whose arguments have been checked.
#ifndef IMCL_OPS_FUSION_JOB_H
#define IMCL_OPS_FUSION_JOB_H

#include "imcl/fusion.h"
#include "runtime/image.h"

typedef struct imcl_fusion_job {
    const char *name;
    imcl_image *const *frames;
    int count;
    imcl_image *weights; // the caller's, or NULL
    bool is_map;         // the output is the weights instead of the picture
    imcl_fusion_params params;
} imcl_fusion_job;

imcl_status imcl_fusion_launch(const imcl_fusion_job *job, imcl_image *output);

#endif
