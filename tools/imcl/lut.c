#include "grading.h"
#include "job.h"
#include "verbs.h"
#include "video.h"

#include <strings.h>

static const char usage[] =
    "Usage: imcl lut INPUT -o OUTPUT --cube FILE [OPTION]...\n"
    "Applies a colour LUT to an RGB or RGBA picture, and keeps its metadata.\n"
    "Files are TIFF, PNG, JPEG or NumPy (.npy, whose last axis is colour).\n"
    "With --video they are raw frames, and - is the standard input or output.\n";

typedef struct request {
    verb_job job;
    const char *output, *cube, *video;
    imcl_layout frame;
    imcl_lut_params params;
    imcl_lut *lut;
    photo input, result;
} request;

static bool parse(int argc, char **argv, request *asked) {
    const char *method = NULL, *strength = NULL, *pixels = NULL;
    const cli_option options[] = {
        {"output", 'o', "FILE", "the graded picture", &asked->output},
        {"cube", 0, "FILE", "the LUT, as a .cube file", &asked->cube},
        {"interpolation", 0, "HOW", "tetrahedral (the default) or trilinear", &method},
        {"strength", 0, "S", "from 0, which changes nothing, to 1 (the default)", &strength},
        {"video", 0, "WxH", "grade raw frames of this size, such as 1920x1080", &asked->video},
        {"pixels", 0, "FORMAT", "of those frames: rgb24 (the default) or rgb48le", &pixels},
        DEVICE_JOB_OPTIONS(&asked->job),
        {0},
    };
    if (!job_parse(&asked->job, "lut", argc, argv, usage, options))
        return false;
    if (method && (!strcasecmp(method, "trilinear") || !strcasecmp(method, "linear")))
        asked->params.interpolation = IMCL_LINEAR;
    else if (method && strcasecmp(method, "tetrahedral") != 0)
        return FAIL("--interpolation needs tetrahedral or trilinear, not \"%s\"", method);
    double *share = &asked->params.strength;
    if (strength && (!parse_numbers(strength, ',', share, 1) || *share < 0 || *share > 1))
        return FAIL("--strength needs a number from 0 to 1, such as 0.5, not \"%s\"", strength);
    const verb_job *job = &asked->job;
    if (asked->video && (job->channel_text || job->time_text || job->part.axes))
        return FAIL("--channel, --time and --axes do not go with --video");
    if (asked->video ? !parse_video(asked->video, pixels, &asked->frame) : pixels != NULL)
        return !asked->video && FAIL("--pixels needs --video WxH");
    return (asked->cube || FAIL("lut needs a LUT: --cube FILE")) &&
           (asked->output || FAIL("lut needs an output: -o FILE"));
}

static bool load(request *asked) {
    const char *path = asked->job.path;
    return read_cube(asked->cube, &asked->lut) &&
           photo_read(path, asked->job.part, true, &asked->input) &&
           check_is_rgb(path, &asked->input) &&
           photo_create_for(asked->output, &asked->input, asked->input.layout.type, &asked->result);
}

static bool grade(request *asked) {
    verb_job *job = &asked->job;
    imcl_image *input = NULL, *result = NULL;
    return job_open_device(job) &&
           job_image(job, &asked->input.layout, asked->input.origin, &input) &&
           job_image(job, &asked->result.layout, asked->result.origin, &result) &&
           succeeded(imcl_lut_apply(asked->lut, input, result, &asked->params)) && job_report(job);
}

static bool grade_photo(request *asked) {
    output *file = output_begin(asked->output, OUTPUT_PHOTO);
    return file && load(asked) && grade(asked) && photo_write(file, &asked->result) &&
           outputs_commit();
}

static imcl_status grade_frame(const void *state, imcl_image *frame, imcl_image *graded) {
    const request *asked = state;
    return imcl_lut_apply(asked->lut, frame, graded, &asked->params);
}

static bool grade_video(request *asked) {
    output *file = NULL;
    return video_begin_output(asked->output, &file) && read_cube(asked->cube, &asked->lut) &&
           video_filter(&asked->job, &asked->frame, grade_frame, asked, file);
}

int run_lut(int argc, char **argv) {
    request asked = {.params = IMCL_LUT_DEFAULTS};
    if (!parse(argc, argv, &asked))
        return EXIT_USAGE;
    const bool is_done = asked.video ? grade_video(&asked) : grade_photo(&asked);
    job_release(&asked.job);
    imcl_lut_release(asked.lut);
    photo_release(&asked.input);
    photo_release(&asked.result);
    return exit_code(is_done);
}
