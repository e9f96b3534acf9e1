// What the four Gaussian calls share: their checks, their scratch images and the plain filter.
#ifndef IMCL_OPS_GAUSSIAN_JOB_H
#define IMCL_OPS_GAUSSIAN_JOB_H

#include "ops/gaussian/pass.h"
#include "runtime/image.h"

enum { IMCL_GAUSSIAN_IMAGES = 5 };

typedef struct imcl_gaussian_job {
    const char *name;
    bool takes_order;
    int terms_order; // 1 for the gradient magnitude and 2 for the Laplacian
    imcl_image *input, *mask, *output;

    imcl_context *context;
    imcl_status (*launch)(struct imcl_gaussian_job *job);
    imcl_gaussian_setup setup;
    imcl_image *borrowed[IMCL_GAUSSIAN_IMAGES];
    int borrowed_count;
} imcl_gaussian_job;

// Opens a call and checks the job. `launch` gets a job for the whole images or for a slab, whose
// output overwrites no input before it is read.
imcl_status imcl_gaussian_run(imcl_gaussian_job *job, const imcl_gaussian_params *params,
                              imcl_status (*launch)(imcl_gaussian_job *job));

// An image of f32, which lasts as long as the job.
imcl_status imcl_gaussian_borrow(imcl_gaussian_job *job, imcl_image **image);

// Has the passes look for samples that are not finite.
imcl_status imcl_gaussian_watch(imcl_gaussian_job *job);

// One pass along each axis that needs it, with the params' orders.
imcl_status imcl_gaussian_filter(imcl_gaussian_job *job, imcl_image *input, imcl_image *output);

#endif
