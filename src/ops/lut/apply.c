#include "imcl/lut.h"
#include "ops/check.h"
#include "ops/detach.h"
#include "ops/table/batch.h"
#include "runtime/slabs.h"

typedef struct grading {
    const imcl_lut *lut;
    imcl_image *input;
    imcl_lut_params params;
} grading;

static imcl_status check(const grading *job, const imcl_image *output) {
    const int channels = job->input->layout.channels;
    IMCL_TRY(
        imcl_image_check(imcl_image_context(job->input), "lut", "input", job->input, IMCL_READ));
    if (channels != 3 && channels != 4)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "lut: input has %d channels; it must be RGB or RGBA",
                         channels);
    IMCL_TRY(imcl_check_output("lut", "output", output, job->input, channels));
    IMCL_TRY(imcl_check_has_white("lut", "input", job->input));
    IMCL_TRY(imcl_check_has_white("lut", "output", output));
    if (job->params.interpolation != IMCL_TETRAHEDRAL && job->params.interpolation != IMCL_LINEAR)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT,
                         "lut: the interpolation must be IMCL_TETRAHEDRAL or IMCL_LINEAR");
    if (!(job->params.strength >= 0 && job->params.strength <= 1))
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "lut: strength is %g; it must be from 0 to 1",
                         job->params.strength);
    return IMCL_OK;
}

static int white_of(const imcl_image *image) {
    return image->layout.type == IMCL_F32 ? 1 : (int)imcl_type_max(image->layout.type);
}

static imcl_status launch(const grading *job, imcl_image *output) {
    imcl_batches batches = imcl_plan_batches(output, job->input,
                                             imcl_tuning_for(imcl_image_context(output)).lut_batch);
    imcl_defines *defines = &batches.defines;
    imcl_define_type(defines, "INPUT", job->input->layout.type);
    imcl_define(defines, "INPUT_WHITE", white_of(job->input));
    imcl_define(defines, "OUTPUT_WHITE", white_of(output));
    imcl_define(defines, "CHANNELS", output->layout.channels);
    imcl_define(defines, "HAS_CURVES", imcl_lut_curve(job->lut, 0) != NULL);
    imcl_define(defines, "HAS_CUBE", imcl_lut_cube(job->lut) != NULL);
    imcl_define(defines, "IS_TETRAHEDRAL", job->params.interpolation == IMCL_TETRAHEDRAL);
    imcl_define(defines, "IS_WEAKENED", job->params.strength < 1);
    const imcl_kernel kernel = {"#include \"imcl/table/lut.cl\"", defines->text, "apply_lut"};
    const imcl_arg args[] = {
        imcl_arg_table(imcl_lut_curve(job->lut, 0)), imcl_arg_table(imcl_lut_curve(job->lut, 1)),
        imcl_arg_table(imcl_lut_curve(job->lut, 2)), imcl_arg_table(imcl_lut_cube(job->lut)),
        imcl_arg_image(job->input, IMCL_READ),       imcl_arg_image(output, IMCL_DISCARD),
        imcl_arg_f32((float)job->params.strength)};
    return imcl_launch_batches(output, &batches, &kernel, args, IMCL_COUNT(args));
}

static imcl_status write_output(const void *job, imcl_image *output) {
    IMCL_RETRY(imcl_image_context(output), launch(job, output));
    return IMCL_OK;
}

static imcl_status grade(void *data, const imcl_slab *slab) {
    grading job = *(const grading *)data;
    imcl_image *output = slab->parts.outputs[0];
    job.input = slab->parts.inputs[0];
    return imcl_write_apart(imcl_images_clash(job.input, output), output, write_output, &job);
}

static imcl_status run(grading *job, imcl_image *output) {
    IMCL_TRY(check(job, output));
    return imcl_schedule(&(imcl_divisible){{{job->input}, {output}}, job, grade, NULL});
}

imcl_status imcl_lut_apply(const imcl_lut *lut, imcl_image *input, imcl_image *output,
                           const imcl_lut_params *params) {
    IMCL_REQUIRE("lut", lut);
    IMCL_REQUIRE("lut", input);
    IMCL_REQUIRE("lut", output);
    grading job = {lut, input, IMCL_LUT_DEFAULTS};
    IMCL_TRY(imcl_params_merge("lut", params, &job.params));
    imcl_context *context = imcl_image_context(input);
    imcl_operation_begin(context, "lut");
    return imcl_call_end(context, run(&job, output));
}
