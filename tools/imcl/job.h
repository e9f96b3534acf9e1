// What the verbs share: the device and, for those with one volume, its options and loading it.
#ifndef TOOLS_IMCL_JOB_H
#define TOOLS_IMCL_JOB_H

#include "common/options.h"
#include "imcl/imcl.h"
#include "io/output.h"
#include "io/values.h"
#include "opening.h"
#include "parse.h"

enum { MAX_JOB_IMAGES = IMCL_MAX_FRAMES + 2 };

typedef struct verb_job {
    const char *path, *device, *verbose, *threshold_text, *spacing_text;
    const char *channel_text, *time_text, *memory_text;
    uint64_t memory_bytes;
    volume_part part;
    const char *spacing_option; // its name, if that is not "spacing"
    double threshold, spacing[3];
    int spacing_count;
    bool is_corrected; // the input's spacing was in doubt, and its place now has the option's

    volume input, derived; // the second only if the input cannot go to the device as it is
    opening opening;
    imcl_context *context;
    imcl_image *source, *images[MAX_JOB_IMAGES];
    double start;
} verb_job;

// What goes to the device.
static inline const volume *job_source_volume(const verb_job *job) {
    return job->derived.pixels ? &job->derived : &job->input;
}

// clang-format off
#define THRESHOLD_OPTION(job)                                                                      \
    {"threshold", 0, "T", "foreground is above T, instead of non-zero", &(job)->threshold_text}
#define PART_OPTIONS(job)                                                                          \
    {"channel", 0, "N", "take this channel, counted from 0", &(job)->channel_text},                \
    {"time", 0, "N", "take this time point, counted from 0", &(job)->time_text},                   \
    {"axes", 0, "LETTERS", "of an array or a TIFF, such as zcyx", &(job)->part.axes}
#define DEVICE_JOB_OPTIONS(job)                                                                    \
    PART_OPTIONS(job),                                                                             \
    DEVICE_OPTION(&(job)->device),                                                                 \
    {"memory", 0, "GIB", "use at most so much of the device's memory", &(job)->memory_text},       \
    {"verbose", 'v', NULL, "print the device and the time", &(job)->verbose}
#define JOB_OPTIONS(job)                                                                           \
    {"spacing", 0, "X,Y,Z", "the voxel size, instead of the file's", &(job)->spacing_text},        \
    DEVICE_JOB_OPTIONS(job)
// clang-format on

#define VOLUME_FILES                                                                               \
    "Files are NIfTI, NRRD, TIFF, PNG, JPEG or NumPy (.npy, whose last axis is x).\n"

// Reads the values of the job's own options.
bool job_parse_values(verb_job *job);
// Reads the command line, whose `options` include JOB_OPTIONS.
bool job_parse(verb_job *job, const char *verb, int argc, char **argv, const char *usage,
               const cli_option *options);

// Begins the output, if it has a path.
bool job_begin_output(const char *path, output_kind kind, output **file);

// Reads the input, after the outputs have been begun. The device is opened meanwhile.
bool job_read(verb_job *job, bool needs_spacing);
// Gives the input the spacing of the option. Without one, a doubted spacing fails if it is needed
// or would be written.
bool job_settle_spacing(verb_job *job, bool is_needed);
// A second input must overlay the first. The option corrects its spacing too, if either was in
// doubt.
bool job_overlay(const verb_job *job, const char *path, volume *image);
// An option's `count` values cover the input's axes, but for last ones of one voxel.
bool job_check_axes(const verb_job *job, const char *option, int count);
// The input is 2D, as `who_needs` it, such as "--outlines needs".
bool job_check_slice(const verb_job *job, const char *who_needs);
// Gives a layout like the input's the spacing of an option.
bool job_respace(const verb_job *job, const char *option, const double spacing[3], int count,
                 imcl_layout *layout);
// Makes a mask of the input. With `keeps_values`, foreground voxels that differ still do.
bool job_cut(verb_job *job, bool keeps_values);
// Unless the input has up to 32 bits and no scaling, derives one that has, with volume_narrow.
bool job_narrow(verb_job *job, long double *offset, long double *unit);
// Derives f32 from an input that is scaled or f64, so that the device needs no fp64.
bool job_as_floats(verb_job *job);
bool job_open_device(verb_job *job);
// Opens the device, and makes the source image.
bool job_start(verb_job *job);
// Reads a second input, which must overlay the first, at the same time point if it has several.
// `option` gives its `channel`, or is "".
bool job_read_beside(const verb_job *job, const char *path, const char *option, int64_t channel,
                     volume *image);
// The same for a mask, whose voxels count unless they are 0 or NaN.
bool job_read_mask(const verb_job *job, const char *path, volume *mask);

// An image that the job releases: around `pixels` or, without them, on the device.
bool job_image(verb_job *job, const imcl_layout *layout, void *pixels, imcl_image **image);

// One on the device, with the input's sizes and spacing.
bool job_blank(verb_job *job, imcl_type type, imcl_image **image);

// A volume that overlays the input, and an image around it.
bool job_result(verb_job *job, imcl_type type, int channels, volume *result, imcl_image **image);

// The type that numbers the input's components.
imcl_type job_label_type(const verb_job *job);
// A volume that overlays the input, with these labels.
bool job_fetch_labels(const verb_job *job, imcl_image *labels, volume *result);

// The values above it or, if `is_dark`, the others.
imcl_threshold_params side_of_threshold(double threshold, bool is_dark);

// Before the outputs are put in place, so that failing here spares the old ones.
bool print_count(uint64_t count);
// Prints the device and the time since the start, if asked to.
bool job_report(const verb_job *job);
// Releases the input and the images, and keeps the device for another.
void job_clear(verb_job *job);
void job_release(verb_job *job);

#endif
