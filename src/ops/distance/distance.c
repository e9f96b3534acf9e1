#include "imcl/kernel.h"
#include "ops/check.h"
#include "ops/distance/slabs.h"
#include "ops/distance/transform.h"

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

static imcl_status check_per_label(const imcl_distance_job *job) {
    if (job->params.invert || job->nearest)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT,
                         "distance: per_label does not go with invert or nearest");
    if (imcl_layout_pixels(&job->mask->layout) >> 32)
        return IMCL_FAIL(IMCL_ERROR_LIMIT,
                         "distance: input is %s; per label the limit is under 2^32 voxels",
                         imcl_layout_size_text(&job->mask->layout).text);
    return IMCL_OK;
}

static imcl_status check(const imcl_distance_job *job) {
    IMCL_TRY(imcl_check_input("distance", "input", job->mask));
    if (job->params.per_label)
        IMCL_TRY(check_per_label(job));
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

static imcl_status transform_whole(void *job, const imcl_slab *all) {
    (void)all;
    return imcl_distance_transform(*(const imcl_distance_job *)job);
}

static imcl_status run(imcl_distance_job *job) {
    IMCL_TRY(check(job));
    IMCL_TRY(imcl_distance_make_plan(&job->mask->layout, imcl_distance_type(job), &job->plan));
    return imcl_schedule(&(imcl_divisible){{{job->mask}, {job->distances, job->nearest}},
                                           job,
                                           transform_whole,
                                           imcl_distance_in_slabs});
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
    imcl_operation_begin(job.context, "distance");
    return imcl_call_end(job.context, run(&job));
}
