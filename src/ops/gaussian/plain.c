// The Gaussian is separable: a pass along each axis in turn.
#include "imcl/convert.h"
#include "ops/gaussian/filter.h"
#include "ops/gaussian/job.h"

imcl_status imcl_gaussian_filter(imcl_gaussian_job *job, imcl_image *input, imcl_image *output) {
    const imcl_gaussian_setup *setup = &job->setup;
    int axes[3], count = 0;
    for (int axis = 0; axis < 3; axis++)
        if (setup->params.order[axis] || imcl_filter_smooths(&setup->grid, axis, &setup->params))
            axes[count++] = axis;
    if (count == 0)
        return input == output ? IMCL_OK : imcl_convert(input, output);

    imcl_image *between = output;
    if (count > 1 &&
        (output->layout.type != IMCL_F32 || output->storage->flags & CL_MEM_WRITE_ONLY))
        IMCL_TRY(imcl_gaussian_borrow(job, &between));
    for (int i = 0; i < count; i++) {
        const imcl_gaussian_pass pass = {.input = i == 0 ? input : between,
                                         .output = i == count - 1 ? output : between,
                                         .axis = axes[i],
                                         .order = setup->params.order[axes[i]]};
        IMCL_TRY(imcl_gaussian_launch(setup, &pass));
    }
    return IMCL_OK;
}

static imcl_status launch_plain(imcl_gaussian_job *job) {
    const int *order = job->setup.params.order;
    if (imcl_type_is_float(job->input->layout.type) || order[0] || order[1] || order[2])
        IMCL_TRY(imcl_gaussian_watch(job));
    return imcl_gaussian_filter(job, job->input, job->output);
}

imcl_status imcl_gaussian(imcl_image *input, imcl_image *output,
                          const imcl_gaussian_params *params) {
    imcl_gaussian_job job = {
        .name = "gaussian", .takes_order = true, .input = input, .output = output};
    return imcl_gaussian_run(&job, params, launch_plain);
}
