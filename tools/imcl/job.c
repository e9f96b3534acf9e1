#include "job.h"
#include "common/cache.h"
#include "common/progress.h"
#include "common/report.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

bool parse_index(const char *option, const char *text, int64_t *index) {
    double number = EVERY_INDEX;
    if (text && (!parse_numbers(text, ',', &number, 1) || number < 0 || number != floor(number)))
        return FAIL("--%s needs a whole number from 0 up, not \"%s\"", option, text);
    *index = (int64_t)fmin(number, 0x1p62);
    return true;
}

bool parse_amount(const char *option, const char *text, double *amount) {
    return (parse_numbers(text, ',', amount, 1) && *amount >= 0) ||
           FAIL("--%s needs a number from 0 up, such as 2.5, not \"%s\"", option, text);
}

bool parse_connectivity(const char *text, int *connectivity) {
    static const int choices[] = {2, 4, 8, 6, 18, 26};
    double number = 0;
    for (size_t i = 0; text && i < COUNT(choices); i++)
        if (parse_numbers(text, ',', &number, 1) && number == choices[i])
            *connectivity = choices[i];
    return !text || *connectivity ||
           FAIL("--connectivity needs 4 or 8 in 2D, or 6, 18 or 26 in 3D, not \"%s\"", text);
}

bool parse_type(const char *text, imcl_type *type) {
    for (*type = IMCL_U8; *type <= IMCL_F64; ++*type)
        if (!strcasecmp(text, imcl_type_name(*type)))
            return true;
    return FAIL("--type needs u8, i8, u16, i16, u32, i32, u64, i64, f32 or f64, not \"%s\"", text);
}

bool parse_spacing(const char *option, const char *text, double spacing[3], int *count) {
    *count = parse_numbers(text, ',', spacing, 3);
    bool is_valid = *count > 0;
    for (int i = 0; i < *count; i++)
        is_valid = is_valid && spacing[i] > 0;
    return is_valid ||
           FAIL("--%s needs positive numbers such as 0.7,0.7,2.5, not \"%s\"", option, text);
}

bool job_parse_values(verb_job *job) {
    if (!parse_index("channel", job->channel_text, &job->part.channel) ||
        !parse_index("time", job->time_text, &job->part.time))
        return false;
    if (job->threshold_text && !parse_numbers(job->threshold_text, ',', &job->threshold, 1))
        return FAIL("--threshold needs a number such as 0.5, not \"%s\"", job->threshold_text);
    if (!job->spacing_option)
        job->spacing_option = "spacing";
    return !job->spacing_text ||
           parse_spacing(job->spacing_option, job->spacing_text, job->spacing, &job->spacing_count);
}

bool job_parse(verb_job *job, const char *verb, int argc, char **argv, const char *usage,
               const cli_option *options) {
    const int first = parse_options(argc, argv, usage, options);
    if (argc - first != 1)
        return FAIL("%s takes one input, not %d; see imcl %s --help", verb, argc - first, verb);
    job->path = argv[first];
    return job_parse_values(job);
}

bool job_begin_output(const char *path, output_kind kind, output **file) {
    *file = path ? output_begin(path, kind) : NULL;
    return !path || *file;
}

bool job_check_axes(const verb_job *job, const char *option, int count) {
    const imcl_layout *layout = &job->input.layout;
    bool fits = count <= layout->axes;
    for (int axis = count; axis < layout->axes; axis++)
        fits = fits && layout->size[axis] == 1;
    return fits ||
           FAIL("--%s has %d value%s, and %s has %d ax%cs", option, count, count > 1 ? "s" : "",
                job->path, layout->axes, layout->axes > 1 ? 'e' : 'i');
}

bool job_respace(const verb_job *job, const char *option, const double spacing[3], int count,
                 imcl_layout *layout) {
    if (count > 1 && !job_check_axes(job, option, count))
        return false;
    for (int axis = 0; axis < (count == 1 ? layout->axes : count); axis++)
        layout->spacing[axis] = spacing[count == 1 ? 0 : axis];
    return true;
}

bool job_settle_spacing(verb_job *job, bool is_needed) {
    const char *doubt = job->input.spacing_doubt;
    if (job->spacing_count == 0 && is_needed && *doubt)
        return FAIL("%s: %s; give it with --%s", job->path, doubt, job->spacing_option);
    return job_respace(job, job->spacing_option, job->spacing, job->spacing_count,
                       &job->input.layout);
}

static bool read_one(const char *path, volume_part part, volume *image) {
    if (!volume_read(path, part, image))
        return false;
    if (image->has_palette)
        report("%s has a palette, whose indices are taken; --channel takes a colour", path);
    return true;
}

bool job_read(verb_job *job, bool needs_spacing) {
    job->part.channel_option = "--channel";
    return read_one(job->path, job->part, &job->input) && job_settle_spacing(job, needs_spacing);
}

bool job_read_beside(const verb_job *job, const char *path, const char *option, int64_t channel,
                     volume *image) {
    const volume_part part = {channel, job->part.time,
                              strcmp(path, job->path) ? NULL : job->part.axes, option,
                              .takes_only_time = true};
    return read_one(path, part, image) && volumes_overlay(path, image, job->path, &job->input);
}

bool job_cut(verb_job *job, bool keeps_values) {
    const double *threshold = job->threshold_text ? &job->threshold : NULL;
    if (!threshold && !volume_is_scaled(&job->input))
        return true;
    return (keeps_values ? volume_to_classes : volume_to_mask)(&job->input, threshold,
                                                               &job->derived);
}

bool job_open_device(verb_job *job) {
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    progress_set("computing", "", 0, 0);
    params.device = job->device;
    params.cache_folder = cache_folder();
    params.profile = job->verbose != NULL;
    if (!succeeded(imcl_context_create(&params, &job->context)))
        return false;
    job->start = seconds_now();
    return true;
}

bool job_start(verb_job *job) {
    const volume *source = job->derived.pixels ? &job->derived : &job->input;
    return job_open_device(job) && job_image(job, &source->layout, source->pixels, &job->source);
}

bool job_image(verb_job *job, const imcl_layout *layout, void *pixels, imcl_image **image) {
    imcl_image **slot = job->images;
    while (*slot)
        slot++;
    const bool is_made = succeeded(pixels ? imcl_image_wrap_host(job->context, layout, pixels, slot)
                                          : imcl_image_create(job->context, layout, slot));
    *image = *slot;
    return is_made;
}

bool job_result(verb_job *job, imcl_type type, int channels, volume *result, imcl_image **image) {
    return volume_create_like(&job->input, type, channels, result) &&
           job_image(job, &result->layout, result->pixels, image);
}

bool job_report(const verb_job *job) {
    const double seconds = seconds_now() - job->start;
    if (!job->verbose)
        return true;
    progress_clear();
    imcl_profile *profile = NULL;
    if (!succeeded(imcl_profile_take(job->context, &profile)))
        return false;
    double in_kernels = 0;
    for (size_t i = 0; i < imcl_profile_count(profile); i++)
        in_kernels += imcl_profile_at(profile, i)->seconds;
    imcl_profile_release(profile);
    const imcl_device_info *device = imcl_context_device(job->context);
    const imcl_layout *first = imcl_image_layout(job->images[0]);
    printf("device: %s (%s)\n", device->name, imcl_device_kind_name(device->kind));
    printf("time: %.2f ms in the kernels for %.1f million %s; %.0f ms with building them and "
           "the transfers\n",
           1e3 * in_kernels, 1e-6 * (double)imcl_layout_pixels(first),
           first->size[2] > 1 ? "voxels" : "pixels", 1e3 * seconds);
    return true;
}

void job_release(verb_job *job) {
    for (int i = 0; i < MAX_JOB_IMAGES; i++)
        imcl_image_release(job->images[i]);
    imcl_context_release(job->context);
    volume_release(&job->input);
    volume_release(&job->derived);
}
