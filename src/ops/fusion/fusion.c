// The public calls, and their checks.
#include "ops/check.h"
#include "ops/detach.h"
#include "ops/fusion/job.h"
#include "ops/pyramid/sheet.h"

#include <stdio.h>
#include <string.h>

static imcl_status check_frame(const imcl_fusion_job *job, int index) {
    const imcl_image *frame = job->frames[index], *first = job->frames[0];
    char role[32];
    snprintf(role, sizeof role, "frames[%d]", index);
    if (!frame)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: %s is NULL", job->name, role);
    IMCL_TRY(imcl_image_check(imcl_image_context(first), job->name, role, frame, IMCL_READ));
    IMCL_TRY(imcl_check_sheet(job->name, role, frame, false));
    const imcl_layout *own = &frame->layout, *wanted = &first->layout;
    if (own->channels > IMCL_SHEET_CHANNELS)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT,
                         "%s: %s has %d channels; it must be grey or RGB, with or without alpha",
                         job->name, role, own->channels);
    if (memcmp(own->size, wanted->size, sizeof own->size) != 0)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: %s is %s, frames[0] is %s", job->name, role,
                         imcl_layout_size_text(own).text, imcl_layout_size_text(wanted).text);
    if (own->channels != wanted->channels)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: %s has %d channels, frames[0] has %d", job->name,
                         role, own->channels, wanted->channels);
    return IMCL_OK;
}

static imcl_status check_params(const imcl_fusion_job *job) {
    const imcl_fusion_params *params = &job->params;
    const double exponents[] = {params->contrast, params->saturation, params->exposedness};
    static const char *const names[] = {"contrast", "saturation", "exposedness"};
    if (params->weighting != IMCL_WEIGHTING_MERTENS && params->weighting != IMCL_WEIGHTING_LIVE)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: %d is no weighting", job->name,
                         (int)params->weighting);
    for (size_t i = 0; i < IMCL_COUNT(exponents); i++)
        if (!(exponents[i] >= 0 && exponents[i] <= IMCL_MAX_EXPONENT))
            return IMCL_FAIL(IMCL_ERROR_ARGUMENT,
                             "%s: the exponent of %s is %g; it must be from 0 to %d", job->name,
                             names[i], exponents[i], IMCL_MAX_EXPONENT);
    if (params->levels < 1)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: levels is %d; it must be at least 1", job->name,
                         params->levels);
    return IMCL_OK;
}

static imcl_status check(const imcl_fusion_job *job, const imcl_image *output) {
    for (int i = 0; i < job->count; i++)
        IMCL_TRY(check_frame(job, i));
    const imcl_image *first = job->frames[0];
    const char *role = job->is_map ? "weights" : "output";
    IMCL_TRY(imcl_check_output(job->name, role, output, first,
                               job->is_map ? job->count : first->layout.channels));
    if (job->is_map && output->layout.type != IMCL_F32)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: weights is %s; it must be f32", job->name,
                         imcl_type_name(output->layout.type));
    IMCL_TRY(imcl_check_sheet(job->name, role, output, false));
    if (job->weights) {
        IMCL_TRY(imcl_check_beside(job->name, "weights", job->weights, first, IMCL_READ));
        IMCL_TRY(imcl_check_channels(job->name, "weights", job->weights, job->count));
        IMCL_TRY(imcl_check_sheet(job->name, "weights", job->weights, false));
    }
    return check_params(job);
}

static imcl_status write_output(const void *job, imcl_image *output) {
    IMCL_RETRY(imcl_image_context(output), imcl_fusion_launch(job, output));
    return IMCL_OK;
}

static imcl_status check_and_write(const imcl_fusion_job *job, imcl_image *output) {
    IMCL_TRY(check(job, output));
    bool overlaps = job->weights && imcl_images_overlap(job->weights, output);
    for (int i = 0; i < job->count; i++)
        overlaps = overlaps || imcl_images_overlap(job->frames[i], output);
    return imcl_write_apart(overlaps, output, write_output, job);
}

static imcl_status run(imcl_fusion_job job, imcl_image *output, const imcl_fusion_params *params) {
    imcl_image *const *frames = job.frames;
    IMCL_REQUIRE(job.name, frames);
    if (job.count < 2 || job.count > IMCL_MAX_FRAMES)
        return IMCL_FAIL(job.count < 2 ? IMCL_ERROR_ARGUMENT : IMCL_ERROR_LIMIT,
                         "%s: count is %d; it takes 2 to %d frames", job.name, job.count,
                         IMCL_MAX_FRAMES);
    IMCL_REQUIRE(job.name, frames[0]);
    IMCL_REQUIRE(job.name, output);
    job.params = (imcl_fusion_params)IMCL_FUSION_DEFAULTS;
    IMCL_TRY(imcl_params_merge(job.name, params, &job.params));
    imcl_context *context = imcl_image_context(frames[0]);
    imcl_operation_begin(context, job.name);
    return imcl_call_end(context, check_and_write(&job, output));
}

imcl_status imcl_fuse(imcl_image *const *frames, int count, imcl_image *output,
                      const imcl_fusion_params *params) {
    return run((imcl_fusion_job){.name = "fuse", .frames = frames, .count = count}, output, params);
}

imcl_status imcl_fusion_weights(imcl_image *const *frames, int count, imcl_image *weights,
                                const imcl_fusion_params *params) {
    IMCL_REQUIRE("fusion weights", weights);
    const imcl_fusion_job job = {
        .name = "fusion weights", .frames = frames, .count = count, .is_map = true};
    return run(job, weights, params);
}

imcl_status imcl_blend(imcl_image *const *frames, int count, imcl_image *weights,
                       imcl_image *output, const imcl_fusion_params *params) {
    IMCL_REQUIRE("blend", weights);
    const imcl_fusion_job job = {
        .name = "blend", .frames = frames, .count = count, .weights = weights};
    return run(job, output, params);
}
