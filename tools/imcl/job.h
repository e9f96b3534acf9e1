// What the verbs that start from a mask share: its options, loading it, and the device.
#ifndef TOOLS_IMCL_JOB_H
#define TOOLS_IMCL_JOB_H

#include "common/options.h"
#include "imcl/imcl.h"
#include "io/output.h"

enum { MAX_JOB_IMAGES = 4 };

typedef struct mask_job {
    const char *path, *device, *verbose, *threshold_text, *spacing_text;
    double threshold, spacing[3];
    int spacing_count;

    volume input, cut; // the second only if the input cannot serve as the mask
    imcl_context *context;
    imcl_image *mask, *images[MAX_JOB_IMAGES];
    double start;
} mask_job;

// clang-format off
#define MASK_OPTIONS(job)                                                                          \
    {"threshold", 0, "T", "foreground is above T, instead of non-zero", &(job)->threshold_text},   \
    {"spacing", 0, "X,Y,Z", "the voxel size, instead of the file's", &(job)->spacing_text},        \
    DEVICE_OPTION(&(job)->device),                                                                 \
    {"verbose", 'v', NULL, "print the device and the time", &(job)->verbose}
// clang-format on

// Reads the command line, whose `options` include MASK_OPTIONS.
bool job_parse(mask_job *job, const char *verb, int argc, char **argv, const char *usage,
               const cli_option *options);

// Begins the output, if it has a path.
bool job_begin_output(const char *path, output_kind kind, output **file);

// Reads the input, after the outputs have been begun.
bool job_read(mask_job *job, bool needs_spacing);
// Opens the device, and makes the mask. With `keeps_values`, foreground voxels that differ still
// do.
bool job_start(mask_job *job, bool keeps_values);

// An image that the job releases: around `pixels` or, without them, on the device.
bool job_image(mask_job *job, const imcl_layout *layout, void *pixels, imcl_image **image);

// Prints the device and the time since the start, if asked to.
bool job_report(const mask_job *job);
void job_release(mask_job *job);

#endif
