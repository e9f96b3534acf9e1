// The distance transform is separable: a pass along each axis in turn gives the exact result.
#include "ops/distance/transform.h"
#include "imcl/kernel.h"
#include "ops/detach.h"

static imcl_status borrow_carry(imcl_distance_job *job) {
    if (job->plan.last_pass < 2)
        return IMCL_OK;
    if (job->nearest)
        IMCL_TRY(imcl_borrow_like(job->mask, IMCL_I32, 1, &job->winners));
    if (imcl_distance_carries_in_output(job))
        return imcl_image_view(job->distances, &job->distances->layout, 0, &job->carry);
    return imcl_borrow_like(job->mask, job->plan.cost, 1, &job->carry);
}

static imcl_status launch_passes(const imcl_distance_job *job) {
    // Pass 1 takes pass 0 with it.
    for (int pass = job->plan.last_pass > 0; pass <= job->plan.last_pass; pass++)
        IMCL_TRY(imcl_distance_launch_pass(job, pass));
    return IMCL_OK;
}

// Every bitmap is made before a pass may overwrite the labels.
static imcl_status run_per_label(imcl_distance_job *job) {
    for (int pass = 0; pass <= job->plan.last_pass; pass++)
        IMCL_TRY(imcl_distance_make_map(job, pass));
    IMCL_TRY(imcl_distance_make_object(job));
    return launch_passes(job);
}

static imcl_status transform(imcl_distance_job *job) {
    IMCL_TRY(borrow_carry(job));
    if (job->params.per_label)
        return run_per_label(job);
    IMCL_TRY(imcl_distance_make_map(job, 0));
    IMCL_TRY(launch_passes(job));
    if (!job->params.is_signed)
        return IMCL_OK;
    job->is_inside = true;
    IMCL_TRY(imcl_distance_link(job, job->maps));
    return launch_passes(job);
}

imcl_status imcl_distance_transform(imcl_distance_job job) {
    imcl_call_begin(job.context, IMCL_CALL_RUN);
    const imcl_status status = transform(&job);
    imcl_image_release(job.carry);
    imcl_image_release(job.winners);
    return imcl_call_end(job.context, status);
}
