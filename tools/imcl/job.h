// What the verbs share: the device and, for those with one volume, its options and loading it.
#ifndef TOOLS_IMCL_JOB_H
#define TOOLS_IMCL_JOB_H

#include "common/options.h"
#include "imcl/imcl.h"
#include "io/output.h"
#include "io/values.h"

enum { MAX_JOB_IMAGES = IMCL_MAX_FRAMES + 2 };

typedef struct verb_job {
    const char *path, *device, *verbose, *threshold_text, *spacing_text;
    const char *channel_text, *time_text;
    volume_part part;
    const char *spacing_option; // its name, if that is not "spacing"
    double threshold, spacing[3];
    int spacing_count;

    volume input, derived; // the second only if the input cannot go to the device as it is
    imcl_context *context;
    imcl_image *source, *images[MAX_JOB_IMAGES];
    double start;
} verb_job;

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
    {"verbose", 'v', NULL, "print the device and the time", &(job)->verbose}
#define JOB_OPTIONS(job)                                                                           \
    {"spacing", 0, "X,Y,Z", "the voxel size, instead of the file's", &(job)->spacing_text},        \
    DEVICE_JOB_OPTIONS(job)
// clang-format on

#define VOLUME_FILES                                                                               \
    "Files are NIfTI, NRRD, TIFF, PNG, JPEG or NumPy (.npy, whose last axis is x).\n"

// Without `text` it gives EVERY_INDEX.
bool parse_index(const char *option, const char *text, int64_t *index);
// A number from 0 up, for an option that was given.
bool parse_amount(const char *option, const char *text, double *amount);
// Without `text` it gives 0.
bool parse_connectivity(const char *text, int *connectivity);
bool parse_type(const char *text, imcl_type *type);
bool parse_spacing(const char *option, const char *text, double spacing[3], int *count);

// Reads the values of the job's own options.
bool job_parse_values(verb_job *job);
// Reads the command line, whose `options` include JOB_OPTIONS.
bool job_parse(verb_job *job, const char *verb, int argc, char **argv, const char *usage,
               const cli_option *options);

// Begins the output, if it has a path.
bool job_begin_output(const char *path, output_kind kind, output **file);

// Reads the input, after the outputs have been begun.
bool job_read(verb_job *job, bool needs_spacing);
// Gives the input the spacing of the option, if there is one.
bool job_settle_spacing(verb_job *job, bool is_needed);
// An option's `count` values cover the input's axes, but for last ones of one voxel.
bool job_check_axes(const verb_job *job, const char *option, int count);
// Gives a layout like the input's the spacing of an option.
bool job_respace(const verb_job *job, const char *option, const double spacing[3], int count,
                 imcl_layout *layout);
// Makes a mask of the input. With `keeps_values`, foreground voxels that differ still do.
bool job_cut(verb_job *job, bool keeps_values);
bool job_open_device(verb_job *job);
// Opens the device, and makes the source image.
bool job_start(verb_job *job);
// Reads a second input, which must overlay the first, at the same time point if it has several.
// `option` gives its `channel`, or is "".
bool job_read_beside(const verb_job *job, const char *path, const char *option, int64_t channel,
                     volume *image);

// An image that the job releases: around `pixels` or, without them, on the device.
bool job_image(verb_job *job, const imcl_layout *layout, void *pixels, imcl_image **image);

// A volume that overlays the input, and an image around it.
bool job_result(verb_job *job, imcl_type type, int channels, volume *result, imcl_image **image);

// Prints the device and the time since the start, if asked to.
bool job_report(const verb_job *job);
void job_release(verb_job *job);

#endif
