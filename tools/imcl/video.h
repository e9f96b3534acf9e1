// Raw video, as ffmpeg pipes it: frames of packed RGB, one after another, with no header.
#ifndef TOOLS_IMCL_VIDEO_H
#define TOOLS_IMCL_VIDEO_H

#include "job.h"

typedef imcl_status frame_fn(const void *state, imcl_image *frame, imcl_image *result);

// From a size such as "1920x1080", and ffmpeg's name of the pixels or NULL.
bool parse_video(const char *size, const char *pixels, imcl_layout *frame);

// "-" gives no file, which stands for the standard output.
bool video_begin_output(const char *path, output **file);

// Filters each frame of the job's input, while the next is read and the last is written.
bool video_filter(verb_job *job, const imcl_layout *frame, frame_fn *filter, const void *state,
                  output *file);

#endif
