// From a picture of nuclei to their labels, on the device.
#ifndef TOOLS_IMCL_RECIPE_H
#define TOOLS_IMCL_RECIPE_H

#include "dropping.h"
#include "job.h"

// Lengths are in the spacing's units. A negative one stands for its default.
typedef struct recipe {
    double sigma, prominence, growth;
    const char *dark, *keeps_holes, *keeps_clumps;
    dropping dropping;
} recipe;

typedef struct segmented {
    imcl_image *labels; // the job's
    double threshold;   // the job's own, or Otsu's
    uint64_t count;
} segmented;

// The job has been started.
bool recipe_follow(const recipe *steps, verb_job *job, segmented *result);

#endif
