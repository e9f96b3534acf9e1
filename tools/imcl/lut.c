#include "common/report.h"
#include "io/photo.h"
#include "job.h"
#include "verbs.h"

#include <strings.h>

static const char usage[] =
    "Usage: imcl lut INPUT -o OUTPUT --cube FILE [OPTION]...\n"
    "Applies a colour LUT to an RGB or RGBA picture, and keeps its EXIF and profile.\n"
    "Files are PNG, JPEG or NumPy (.npy, whose last axis is colour).\n";

typedef struct request {
    verb_job job;
    const char *output, *cube;
    imcl_lut_params params;
    imcl_lut *lut;
    photo input, result;
} request;

static bool parse(int argc, char **argv, request *asked) {
    const char *method = NULL, *strength = NULL;
    const cli_option options[] = {
        {"output", 'o', "FILE", "the graded picture", &asked->output},
        {"cube", 0, "FILE", "the LUT, as a .cube file", &asked->cube},
        {"interpolation", 0, "HOW", "tetrahedral (the default) or trilinear", &method},
        {"strength", 0, "S", "from 0, which changes nothing, to 1 (the default)", &strength},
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
    return (asked->cube || FAIL("lut needs a LUT: --cube FILE")) &&
           (asked->output || FAIL("lut needs an output: -o FILE"));
}

static bool load(request *asked) {
    const char *path = asked->job.path;
    return outputs_spare(asked->cube) && succeeded(imcl_lut_read(asked->cube, &asked->lut)) &&
           outputs_spare(path) && photo_read(path, true, &asked->input) &&
           (asked->input.layout.channels >= 3 ||
            FAIL("%s is grey; a colour LUT needs RGB or RGBA", path)) &&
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

int run_lut(int argc, char **argv) {
    request asked = {.params = IMCL_LUT_DEFAULTS};
    if (!parse(argc, argv, &asked))
        return EXIT_USAGE;
    output *file = output_begin(asked.output, OUTPUT_PHOTO);
    const bool is_done = file && load(&asked) && grade(&asked) &&
                         photo_write(file, &asked.result) && outputs_commit();
    job_release(&asked.job);
    imcl_lut_release(asked.lut);
    photo_release(&asked.input);
    photo_release(&asked.result);
    return exit_code(is_done);
}
