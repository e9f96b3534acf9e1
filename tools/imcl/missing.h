// Gaussian filters on images with gaps: voxels that are NaN, infinite or outside a mask.
#ifndef TOOLS_IMCL_MISSING_H
#define TOOLS_IMCL_MISSING_H

#include "job.h"

// Whether it is f32, with a NaN or an infinity.
bool has_missing_values(const volume *image);

typedef imcl_status filter_fn(imcl_image *input, imcl_image *output,
                              const imcl_gaussian_params *params);

// Filters the job's source. Far into a gap the result is NaN, or 0 in an integer type.
bool filter_around_gaps(verb_job *job, filter_fn *filter, imcl_image *mask, imcl_image *result,
                        const imcl_gaussian_params *params);

#endif
