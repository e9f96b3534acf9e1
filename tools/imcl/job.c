#include "job.h"
#include "common/clock.h"
#include "common/progress.h"
#include "common/report.h"
#include "io/masks.h"
#include "io/units.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

bool job_parse_values(verb_job *job) {
    if (!parse_index("channel", job->channel_text, &job->part.channel) ||
        !parse_index("time", job->time_text, &job->part.time))
        return false;
    if (job->threshold_text && !parse_numbers(job->threshold_text, ',', &job->threshold, 1))
        return FAIL("--threshold needs a number such as 0.5, not \"%s\"", job->threshold_text);
    double gibibytes = 0;
    if (job->memory_text && !(parse_numbers(job->memory_text, ',', &gibibytes, 1) && gibibytes > 0))
        return FAIL("--memory needs a number of GiB above 0, such as 1.5, not \"%s\"",
                    job->memory_text);
    job->memory_bytes = (uint64_t)fmin(ceil(gibibytes * 0x1p30), 0x1p63);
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

bool job_check_slice(const verb_job *job, const char *who_needs) {
    return job->input.layout.size[2] == 1 ||
           FAIL("%s a 2D image in x and y, and %s has %" PRId64 " slices along z", who_needs,
                job->path, job->input.layout.size[2]);
}

bool job_respace(const verb_job *job, const char *option, const double spacing[3], int count,
                 imcl_layout *layout) {
    if (count > 1 && !job_check_axes(job, option, count))
        return false;
    for (int axis = 0; axis < (count == 1 ? layout->axes : count); axis++)
        layout->spacing[axis] = spacing[count == 1 ? 0 : axis];
    return true;
}

// No voxel size mends slanted axes.
static bool can_be_corrected(const verb_job *job, const volume *image) {
    return job->spacing_count && *image->spacing_doubt && !volume_is_sheared(image);
}

bool job_settle_spacing(verb_job *job, bool is_needed) {
    volume *input = &job->input;
    if (!job->spacing_count && *input->spacing_doubt &&
        (is_needed || outputs_would_hide_doubt(input)))
        return FAIL("%s: %s; give it with --%s", job->path, input->spacing_doubt,
                    job->spacing_option);
    if (!job_respace(job, job->spacing_option, job->spacing, job->spacing_count, &input->layout))
        return false;
    job->is_corrected = can_be_corrected(job, input);
    if (job->is_corrected)
        volume_keep_spacing(input);
    return true;
}

bool job_overlay(const verb_job *job, const char *path, volume *image) {
    if (job->is_corrected || can_be_corrected(job, image)) {
        const double ratio = unit_ratio(job->input.place.unit, image->place.unit);
        for (int axis = 0; axis < 3; axis++)
            image->layout.spacing[axis] = job->input.layout.spacing[axis] * ratio;
        volume_keep_spacing(image);
    }
    return volumes_overlay(path, image, job->path, &job->input);
}

static bool read_one(const char *path, volume_part part, volume *image) {
    if (!volume_read(path, part, image))
        return false;
    if (image->has_palette)
        report("%s has a palette, whose indices are taken%s", path,
               strcmp(format_name(path), "PNG") ? "" : "; --channel takes a colour");
    return true;
}

bool job_read(verb_job *job, bool needs_spacing) {
    opening_begin(&job->opening, job->device, job->memory_bytes, job->verbose != NULL);
    job->part.channel_option = "--channel";
    return read_one(job->path, job->part, &job->input) && job_settle_spacing(job, needs_spacing);
}

bool job_read_beside(const verb_job *job, const char *path, const char *option, int64_t channel,
                     volume *image) {
    const volume_part part = {channel, job->part.time,
                              strcmp(path, job->path) ? NULL : job->part.axes, option,
                              .takes_only_time = true};
    return read_one(path, part, image) && job_overlay(job, path, image);
}

bool job_read_mask(const verb_job *job, const char *path, volume *mask) {
    volume marks = {0};
    const bool is_read =
        job_read_beside(job, path, "", EVERY_INDEX, &marks) && volume_to_mask(&marks, NULL, mask);
    const int64_t floats =
        imcl_type_is_float(marks.layout.type) ? imcl_layout_pixels(&marks.layout) : 0;
    for (int64_t i = 0; is_read && i < floats; i++)
        if (isnan(volume_stored_at(&marks, i)))
            ((uint8_t *)mask->pixels)[i] = 0;
    volume_release(&marks);
    return is_read;
}

bool job_cut(verb_job *job, bool keeps_values) {
    const double *threshold = job->threshold_text ? &job->threshold : NULL;
    if (!threshold && !volume_is_scaled(&job->input))
        return true;
    return (keeps_values ? volume_to_classes : volume_to_mask)(&job->input, threshold,
                                                               &job->derived);
}

bool job_narrow(verb_job *job, long double *offset, long double *unit) {
    *offset = 0;
    *unit = 1;
    return (!volume_is_scaled(&job->input) &&
            imcl_type_size(job->input.layout.type) <= sizeof(float)) ||
           volume_narrow(&job->input, offset, unit, &job->derived);
}

bool job_as_floats(verb_job *job) {
    return (!volume_is_scaled(&job->input) && job->input.layout.type != IMCL_F64) ||
           volume_to_type(job->path, &job->input, IMCL_F32, ROUNDED, &job->derived);
}

bool job_open_device(verb_job *job) {
    progress_set("computing", "", 0, 0);
    opening_begin(&job->opening, job->device, job->memory_bytes, job->verbose != NULL);
    job->context = opening_finish(&job->opening);
    if (!job->context)
        return FAIL("%s", job->opening.error);
    job->start = seconds_now();
    return true;
}

bool job_start(verb_job *job) {
    const volume *source = job_source_volume(job);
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

bool job_blank(verb_job *job, imcl_type type, imcl_image **image) {
    const imcl_layout layout = imcl_layout_like(&job->input.layout, type, 1);
    return job_image(job, &layout, NULL, image);
}

bool job_result(verb_job *job, imcl_type type, int channels, volume *result, imcl_image **image) {
    return volume_create_like(&job->input, type, channels, result) &&
           job_image(job, &result->layout, result->pixels, image);
}

imcl_type job_label_type(const verb_job *job) {
    return imcl_layout_pixels(&job->input.layout) <= INT32_MAX ? IMCL_I32 : IMCL_U32;
}

bool job_fetch_labels(const verb_job *job, imcl_image *labels, volume *result) {
    if (!volume_create_like(&job->input, imcl_image_layout(labels)->type, 1, result))
        return false;
    result->has_labels = true;
    return succeeded(imcl_image_read(labels, result->pixels));
}

imcl_threshold_params side_of_threshold(double threshold, bool is_dark) {
    return (imcl_threshold_params){sizeof(imcl_threshold_params), is_dark ? -HUGE_VAL : threshold,
                                   is_dark ? threshold : HUGE_VAL, !is_dark};
}

bool print_count(uint64_t count) {
    progress_clear();
    printf("%" PRIu64 "\n", count);
    return fflush(stdout) == 0;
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

void job_clear(verb_job *job) {
    for (int i = 0; i < MAX_JOB_IMAGES; i++) {
        imcl_image_release(job->images[i]);
        job->images[i] = NULL;
    }
    volume_release(&job->input);
    volume_release(&job->derived);
}

void job_release(verb_job *job) {
    job_clear(job);
    imcl_context_release(opening_finish(&job->opening));
}
