// The gradient magnitude and the Laplacian have a term for each axis: the derivative along it,
// smoothed along the others. Going from axis to axis, the terms still to come share one smoothed
// image. The Laplacian is linear, so the terms so far share one too.
#include "ops/gaussian/job.h"

typedef struct terms {
    imcl_gaussian_job *job;
    int order;
    imcl_gaussian_join join;
    imcl_image *smoothed, *so_far[2];
    int count;
} terms;

static imcl_status launch(const terms *all, imcl_gaussian_pass pass) {
    pass.join = pass.partial ? all->join : IMCL_JOIN_NONE;
    return imcl_gaussian_launch(&all->job->setup, &pass);
}

static imcl_status smooth(const terms *all, int axis, imcl_image *input, imcl_image *output) {
    return launch(all, (imcl_gaussian_pass){.input = input, .output = output, .axis = axis});
}

static imcl_status take_earlier_axis(terms *all, int axis) {
    for (int i = 0; i < all->count; i++)
        IMCL_TRY(smooth(all, axis, all->so_far[i], all->so_far[i]));
    imcl_image *partial = all->join == IMCL_JOIN_ADD && all->count ? all->so_far[0] : NULL;
    if (!partial)
        IMCL_TRY(imcl_gaussian_borrow(all->job, &all->so_far[all->count++]));
    IMCL_TRY(launch(all, (imcl_gaussian_pass){.input = all->smoothed,
                                              .output = all->so_far[all->count - 1],
                                              .axis = axis,
                                              .order = all->order,
                                              .partial = partial}));
    imcl_image *before = all->smoothed;
    if (before == all->job->input)
        IMCL_TRY(imcl_gaussian_borrow(all->job, &all->smoothed));
    return smooth(all, axis, before, all->smoothed);
}

// Each term joins the one before it, in its own image.
static imcl_status take_last_axis(const terms *all, int axis) {
    imcl_image *partial = NULL;
    for (int i = 0; i < all->count; partial = all->so_far[i++])
        IMCL_TRY(launch(all, (imcl_gaussian_pass){.input = all->so_far[i],
                                                  .output = all->so_far[i],
                                                  .axis = axis,
                                                  .partial = partial}));
    return launch(all, (imcl_gaussian_pass){.input = all->smoothed,
                                            .output = all->job->output,
                                            .axis = axis,
                                            .order = all->order,
                                            .partial = partial,
                                            .is_magnitude = all->order == 1 && !partial});
}

static imcl_status launch_terms(imcl_gaussian_job *job) {
    const imcl_gaussian_setup *setup = &job->setup;
    terms all = {.job = job,
                 .order = job->terms_order,
                 .join = job->terms_order == 2 ? IMCL_JOIN_ADD : IMCL_JOIN_HYPOT,
                 .smoothed = job->input};
    // An axis of one voxel adds nothing, so it is taken only if there is no other.
    int axes[3], count = 0, any_axis = -1;
    for (int axis = 0; axis < setup->grid.axes; axis++) {
        any_axis = setup->params.sigma[axis] > 0 ? axis : any_axis;
        if (any_axis == axis && setup->grid.size[axis] > 1)
            axes[count++] = axis;
    }
    IMCL_TRY(imcl_gaussian_watch(job));
    for (int i = 0; i < count - 1; i++)
        IMCL_TRY(take_earlier_axis(&all, axes[i]));
    return take_last_axis(&all, count ? axes[count - 1] : any_axis);
}

imcl_status imcl_gradient_magnitude(imcl_image *input, imcl_image *output,
                                    const imcl_gaussian_params *params) {
    imcl_gaussian_job job = {
        .name = "gradient magnitude", .terms_order = 1, .input = input, .output = output};
    return imcl_gaussian_run(&job, params, launch_terms);
}

imcl_status imcl_laplacian(imcl_image *input, imcl_image *output,
                           const imcl_gaussian_params *params) {
    imcl_gaussian_job job = {
        .name = "laplacian", .terms_order = 2, .input = input, .output = output};
    return imcl_gaussian_run(&job, params, launch_terms);
}
