#include "imcl/convert.h"
#include "ops/check.h"
#include "ops/detach.h"
#include "ops/distance/passes.h"
#include "runtime/slabs.h"

static imcl_status check(const imcl_image *squares, int axis, const imcl_image *output) {
    const imcl_type type = squares->layout.type;
    IMCL_TRY(imcl_check_input("distance pass", "input", squares));
    IMCL_TRY(imcl_check_output("distance pass", "output", output, squares, 1));
    if (!imcl_type_is_float(type) || output->layout.type != type)
        return IMCL_FAIL(
            IMCL_ERROR_ARGUMENT,
            "distance pass: input is %s and output is %s; both must be f32, or both f64",
            imcl_type_name(type), imcl_type_name(output->layout.type));
    if (axis < 0 || axis >= squares->layout.axes)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "distance pass: a %dD image has no axis %d",
                         squares->layout.axes, axis);
    return imcl_check_computable("distance pass", "input", squares);
}

static imcl_status write_output(const void *model, imcl_image *output) {
    imcl_distance_job job = *(const imcl_distance_job *)model;
    job.carry = output;
    IMCL_TRY(imcl_images_coincide(job.mask, output) ? IMCL_OK : imcl_convert(job.mask, output));
    return imcl_distance_launch_pass(&job, 2);
}

static imcl_status take_slab(void *plan, const imcl_slab *slab) {
    imcl_image *squares = slab->parts.inputs[0], *output = slab->parts.outputs[0];
    const imcl_distance_job job = {.context = imcl_image_context(squares),
                                   .mask = squares,
                                   .plan = imcl_distance_plan_slab(plan, slab->size, 2)};
    return imcl_write_apart(output->storage->flags & CL_MEM_WRITE_ONLY, output, write_output, &job);
}

static imcl_status take_slabs(void *plan, const imcl_operands *images) {
    imcl_sweep sweep = {*images, .step = take_slab, plan};
    sweep.before[((const imcl_distance_plan *)plan)->axes[2]] = IMCL_WHOLE_LINES;
    return imcl_sweep_run(&sweep);
}

static imcl_status run(imcl_image *squares, int axis, imcl_image *output) {
    imcl_distance_plan plan;
    IMCL_TRY(check(squares, axis, output));
    IMCL_TRY(imcl_distance_plan_pass(&squares->layout, axis, &plan));
    return imcl_schedule(&(imcl_divisible){{{squares}, {output}}, &plan, take_slab, take_slabs});
}

imcl_status imcl_distance_pass(imcl_image *squares, int axis, imcl_image *output) {
    IMCL_REQUIRE("distance pass", squares);
    IMCL_REQUIRE("distance pass", output);
    imcl_context *context = imcl_image_context(squares);
    imcl_operation_begin(context, "distance pass");
    return imcl_call_end(context, run(squares, axis, output));
}
