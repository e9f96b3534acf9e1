#include "imcl/resample.h"
#include "ops/check.h"
#include "ops/defines.h"
#include "ops/detach.h"
#include "ops/tuning.h"

#include <float.h>
#include <math.h>
#include <string.h>

// index_map in cl/table/resample.cl.
typedef struct imcl_index_map {
    cl_long rows[3][4];
    cl_uint finer[3][4];
    cl_float spacing[3], per_spacing[3];
    cl_float fill;
    cl_int fill_outside;
} imcl_index_map;

typedef struct resampling {
    imcl_image *input, *positions;
    const imcl_affine *transform; // if there are no positions
    imcl_resample_params params;
    imcl_index_map map;
} resampling;

static imcl_status check_positions(const resampling *job, const imcl_image *output) {
    IMCL_TRY(imcl_image_check(imcl_image_context(job->input), "resample", "positions",
                              job->positions, IMCL_READ));
    IMCL_TRY(imcl_check_channels("resample", "positions", job->positions, job->input->layout.axes));
    IMCL_TRY(imcl_check_computable("resample", "positions", job->positions));
    const imcl_layout *own = &job->positions->layout;
    if (memcmp(own->size, output->layout.size, sizeof own->size) != 0)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "resample: output is %s, positions is %s",
                         imcl_layout_size_text(&output->layout).text,
                         imcl_layout_size_text(own).text);
    return IMCL_OK;
}

static imcl_status check_image(const char *role, const imcl_image *image) {
    if (imcl_layout_longest(&image->layout) > 1 << 30)
        return IMCL_FAIL(IMCL_ERROR_LIMIT, "resample: %s is %s; the limit is 2^30 along an axis",
                         role, imcl_layout_size_text(&image->layout).text);
    return imcl_check_computable("resample", role, image);
}

static imcl_status check(const resampling *job, const imcl_image *output) {
    const imcl_context *context = imcl_image_context(job->input);
    const imcl_layout *input = &job->input->layout;
    IMCL_TRY(imcl_image_check(context, "resample", "input", job->input, IMCL_READ));
    IMCL_TRY(imcl_image_check(context, "resample", "output", output, IMCL_DISCARD));
    IMCL_TRY(imcl_check_channels("resample", "output", output, input->channels));
    IMCL_TRY(check_image("input", job->input));
    IMCL_TRY(check_image("output", output));
    if (job->params.interpolation != IMCL_NEAREST && job->params.interpolation != IMCL_LINEAR)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT,
                         "resample: the interpolation must be IMCL_NEAREST or IMCL_LINEAR");
    if (isfinite(job->params.fill) && fabs(job->params.fill) > FLT_MAX)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "resample: fill is %g, which overflows f32",
                         job->params.fill);
    return job->positions ? check_positions(job, output) : IMCL_OK;
}

// The indices are fixed point: a float has too few digits, and a device may have no double.
static imcl_status map_affine(resampling *job, const imcl_layout *output) {
    const imcl_layout *input = &job->input->layout;
    for (int i = 0; i < input->axes; i++) {
        // The kernel cuts its fractions to 24 bits, which this turns into rounding.
        double row[4] = {[3] = job->transform->offset[i] / input->spacing[i] + 0x1p-25};
        double farthest = fabs(row[3]);
        for (int j = 0; j < output->axes; j++) {
            const double step =
                job->transform->matrix[i][j] * output->spacing[j] / input->spacing[i];
            row[j] = output->size[j] > 1 ? step : 0;
            farthest += fabs(step) * (double)(output->size[j] - 1);
        }
        if (!(farthest <= 2e9))
            return IMCL_FAIL(isfinite(farthest) ? IMCL_ERROR_LIMIT : IMCL_ERROR_ARGUMENT,
                             "resample: the transform reaches index %g along %c; the limit is 2e9",
                             farthest, "xyz"[i]);
        for (int j = 0; j < 4; j++) {
            const double units = ldexp(row[j], 32);
            job->map.rows[i][j] = (cl_long)floor(units);
            job->map.finer[i][j] = (cl_uint)fmin(ldexp(units - floor(units), 32), UINT32_MAX);
        }
    }
    return IMCL_OK;
}

static imcl_status map_field(resampling *job) {
    const imcl_layout *input = &job->input->layout;
    for (int axis = 0; axis < input->axes; axis++) {
        if (!(input->spacing[axis] > 1e-30 && input->spacing[axis] < 1e30))
            return IMCL_FAIL(IMCL_ERROR_LIMIT, "resample: a spacing of %g is beyond f32 positions",
                             input->spacing[axis]);
        job->map.spacing[axis] = (float)input->spacing[axis];
        job->map.per_spacing[axis] = (float)(1 / input->spacing[axis]);
    }
    return IMCL_OK;
}

static imcl_status launch(const void *data, imcl_image *output) {
    const resampling *job = data;
    imcl_context *context = imcl_image_context(output);
    const imcl_layout input = imcl_image_device_layout(job->input);
    const int64_t end = imcl_image_device_offset(job->input) + imcl_layout_span(&input).end;
    const int64_t *size = output->layout.size;
    const int rows = imcl_tuning_for(context).resample_rows;
    imcl_defines defines = {""};
    imcl_define_type(&defines, "INPUT", input.type);
    imcl_define_type(&defines, "OUTPUT", output->layout.type);
    imcl_define_type(&defines, "OFFSET", end <= UINT32_MAX ? IMCL_U32 : IMCL_U64);
    imcl_define_index(&defines, imcl_layout_pixels(&output->layout));
    imcl_define(&defines, "AXES", input.axes);
    imcl_define(&defines, "ROWS", rows);
    imcl_define(&defines, "IS_NEAREST", job->params.interpolation == IMCL_NEAREST);
    if (job->positions)
        imcl_define_type(&defines, "POINT", job->positions->layout.type);
    const imcl_kernel kernel = {"#include \"imcl/table/resample.cl\"", defines.text, "resample"};
    const imcl_arg args[] = {
        imcl_arg_image(job->input, IMCL_READ), imcl_arg_image(job->positions, IMCL_READ),
        imcl_arg_image(output, IMCL_DISCARD), imcl_arg_bytes(&job->map, sizeof job->map)};
    return imcl_launch_items(context, &kernel, size[0] * imcl_divide_up(size[1], rows) * size[2],
                             args, IMCL_COUNT(args));
}

static imcl_status check_and_write(resampling *job, imcl_image *output) {
    IMCL_TRY(check(job, output));
    job->map.fill = (float)job->params.fill;
    job->map.fill_outside = job->params.fill_outside;
    IMCL_TRY(job->positions ? map_field(job) : map_affine(job, &output->layout));
    const bool overlaps = imcl_images_overlap(job->input, output) ||
                          (job->positions && imcl_images_overlap(job->positions, output));
    return imcl_write_apart(overlaps, output, launch, job);
}

static imcl_status run(imcl_image *input, const imcl_affine *transform, imcl_image *positions,
                       imcl_image *output, const imcl_resample_params *params) {
    IMCL_REQUIRE("resample", input);
    IMCL_REQUIRE("resample", output);
    resampling job = {input, positions, transform, .params = IMCL_RESAMPLE_DEFAULTS};
    IMCL_TRY(imcl_params_merge("resample", params, &job.params));
    imcl_context *context = imcl_image_context(input);
    imcl_operation_begin(context, "resample");
    return imcl_call_end(context, check_and_write(&job, output));
}

imcl_status imcl_resample(imcl_image *input, const imcl_affine *transform, imcl_image *output,
                          const imcl_resample_params *params) {
    IMCL_REQUIRE("resample", transform);
    return run(input, transform, NULL, output, params);
}

imcl_status imcl_resample_field(imcl_image *input, imcl_image *positions, imcl_image *output,
                                const imcl_resample_params *params) {
    IMCL_REQUIRE("resample", positions);
    return run(input, NULL, positions, output, params);
}
