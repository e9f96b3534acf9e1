// The distance transform is separable: a pass along each axis in turn gives the exact result.
#include "imcl/kernel.h"
#include "ops/check.h"
#include "ops/detach.h"
#include "ops/distance/passes.h"
#include "ops/pack.h"

static imcl_status check_distances(const imcl_image *distances, const imcl_image *mask) {
    const imcl_type type = distances->layout.type;
    IMCL_TRY(imcl_check_output("distance", "output", distances, mask, 1));
    if (type != IMCL_F32 && type != IMCL_F64)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "distance: output is %s; it must be f32 or f64",
                         imcl_type_name(type));
    return imcl_check_computable("distance", "output", distances);
}

static imcl_status check_nearest(const imcl_image *nearest, const imcl_image *mask) {
    const imcl_type type = nearest->layout.type;
    IMCL_TRY(imcl_check_output("distance", "nearest", nearest, mask, mask->layout.axes));
    if (type != IMCL_I16 && type != IMCL_I32 && type != IMCL_I64)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "distance: nearest is %s; it must be i16, i32 or i64",
                         imcl_type_name(type));
    for (int axis = 0; axis < 3; axis++)
        if (type == IMCL_I16 && mask->layout.size[axis] - 1 > INT16_MAX)
            return IMCL_FAIL(IMCL_ERROR_ARGUMENT,
                             "distance: nearest is i16, too narrow for the coordinates of %s",
                             imcl_layout_size_text(&mask->layout).text);
    return IMCL_OK;
}

static imcl_status check(const imcl_distance_job *job) {
    IMCL_TRY(imcl_check_input("distance", "input", job->mask));
    if (!job->distances && !job->nearest)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "distance: both outputs are NULL");
    if (job->distances)
        IMCL_TRY(check_distances(job->distances, job->mask));
    if (job->nearest)
        IMCL_TRY(check_nearest(job->nearest, job->mask));
    if (job->distances && job->nearest && imcl_images_overlap(job->distances, job->nearest))
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "distance: the two outputs overlap");
    return IMCL_OK;
}

static imcl_status borrow_memory(imcl_distance_job *job) {
    const size_t bytes =
        (size_t)imcl_bitmap_words(&job->mask->layout, job->plan.axes) * sizeof(cl_uint);
    IMCL_TRY(imcl_scratch(job->context, bytes, &job->bitmap));
    IMCL_TRY(imcl_scratch(job->context, bytes, &job->before));
    IMCL_TRY(imcl_scratch(job->context, bytes, &job->after));
    if (job->plan.last_pass == 1)
        return IMCL_OK;
    if (job->nearest)
        IMCL_TRY(imcl_borrow_like(job->mask, IMCL_I32, 1, &job->winners));

    imcl_image *output = job->distances;
    if (output && imcl_type_size(output->layout.type) >= imcl_type_size(job->plan.cost) &&
        !(output->storage->flags & CL_MEM_WRITE_ONLY))
        return imcl_image_view(output, &output->layout, 0, &job->carry);
    return imcl_borrow_like(job->mask, job->plan.cost, 1, &job->carry);
}

static imcl_status launch_passes(const imcl_distance_job *job) {
    for (int pass = 0; pass <= job->plan.last_pass; pass++)
        IMCL_TRY(imcl_distance_launch_pass(job, pass));
    return IMCL_OK;
}

static imcl_status run(imcl_distance_job *job) {
    IMCL_TRY(check(job));
    IMCL_TRY(imcl_distance_make_plan(&job->mask->layout, imcl_distance_type(job), &job->plan));
    IMCL_TRY(borrow_memory(job));
    // A signed transform starts outside, where the object's voxels are the sites.
    const bool zeros_are_sites = job->params.invert == job->params.is_signed;
    IMCL_TRY(imcl_pack(job->mask, job->plan.axes, zeros_are_sites, job->bitmap));
    IMCL_TRY(launch_passes(job));
    job->is_inside = job->params.is_signed;
    return job->is_inside ? launch_passes(job) : IMCL_OK;
}

imcl_status imcl_distance(imcl_image *mask, imcl_image *distances, imcl_image *nearest,
                          const imcl_distance_params *params) {
    IMCL_REQUIRE("distance", mask);
    imcl_distance_job job = {.context = imcl_image_context(mask),
                             .mask = mask,
                             .distances = distances,
                             .nearest = nearest,
                             .params = IMCL_DISTANCE_DEFAULTS};
    IMCL_TRY(imcl_params_merge("distance", params, &job.params));
    imcl_call_begin(job.context, IMCL_CALL_RUN);
    const imcl_status status = run(&job);
    imcl_image_release(job.carry);
    imcl_image_release(job.winners);
    return imcl_call_end(job.context, status);
}
