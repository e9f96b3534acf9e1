#include "common/progress.h"
#include "common/report.h"
#include "grading.h"
#include "io/values.h"
#include "job.h"
#include "missing.h"
#include "verbs.h"

#include <math.h>
#include <strings.h>

static const char usage[] =
    "Usage: imcl fuse FRAME FRAME... -o OUTPUT [OPTION]...\n"
    "Fuses 2 to 32 aligned exposures into one picture, with the first one's metadata.\n"
    "Files are TIFF, PNG, JPEG or NumPy (.npy, of height x width, and perhaps channels).\n";

typedef struct request {
    verb_job job;
    const char *output, *cube;
    imcl_lut *lut;
    char **paths;
    int count;
    imcl_fusion_params params;
    photo frames[IMCL_MAX_FRAMES], result;
} request;

static bool parse_weights(const char *name, const char *exponents, imcl_fusion_params *params) {
    if (name && !strcasecmp(name, "live"))
        params->weighting = IMCL_WEIGHTING_LIVE;
    else if (name && strcasecmp(name, "mertens") != 0)
        return FAIL("--weights needs mertens or live, not \"%s\"", name);
    if (!exponents)
        return true;
    if (params->weighting == IMCL_WEIGHTING_LIVE)
        return FAIL("--exponents are for --weights mertens; live has none");
    double values[3] = {0};
    bool is_valid = parse_numbers(exponents, ',', values, 3) == 3;
    for (int i = 0; i < 3; i++)
        is_valid = is_valid && values[i] >= 0 && values[i] <= IMCL_MAX_EXPONENT;
    params->contrast = values[0];
    params->saturation = values[1];
    params->exposedness = values[2];
    return is_valid || FAIL("--exponents needs three numbers from 0 to %d, such as 1,1,0.5, not "
                            "\"%s\"",
                            IMCL_MAX_EXPONENT, exponents);
}

static bool parse_levels(const char *text, int *levels) {
    uint64_t count = (uint64_t)*levels;
    if (!parse_count("levels", text, 1, &count))
        return false;
    *levels = count < INT32_MAX ? (int)count : INT32_MAX;
    return true;
}

static bool parse(int argc, char **argv, request *asked) {
    const char *weights = NULL, *exponents = NULL, *levels = NULL;
    const cli_option options[] = {
        {"output", 'o', "FILE", "the fused picture", &asked->output},
        {"weights", 0, "NAME", "mertens (the default), or live, which is for video", &weights},
        {"exponents", 0, "C,S,E", "of contrast, saturation and exposedness; 1,1,1", &exponents},
        {"levels", 0, "N", "at most so many levels of the pyramid; all by default", &levels},
        {"cube", 0, "FILE", "a colour LUT to apply to the fused picture", &asked->cube},
        DEVICE_JOB_OPTIONS(&asked->job),
        {0},
    };
    const int first = parse_options(argc, argv, usage, options);
    asked->paths = argv + first;
    asked->count = argc - first;
    if (asked->count < 2 || asked->count > IMCL_MAX_FRAMES)
        return FAIL("fuse takes 2 to %d frames, not %d; see imcl fuse --help", IMCL_MAX_FRAMES,
                    asked->count);
    return job_parse_values(&asked->job) && parse_weights(weights, exponents, &asked->params) &&
           parse_levels(levels, &asked->params.levels) &&
           (asked->output || FAIL("fuse needs an output: -o FILE"));
}

static bool check_frame(const request *asked, int index) {
    static const char *const kinds[] = {"", "grey", "grey and alpha", "RGB", "RGBA"};
    const char *path = asked->paths[index];
    const imcl_layout *own = &asked->frames[index].layout, *first = &asked->frames->layout;
    if (own->size[0] != first->size[0] || own->size[1] != first->size[1])
        return FAIL("%s is %lldx%lld, but %s is %lldx%lld; the frames need one size", path,
                    (long long)own->size[0], (long long)own->size[1], *asked->paths,
                    (long long)first->size[0], (long long)first->size[1]);
    return own->channels == first->channels ||
           FAIL("%s is %s, but %s is %s; the frames need the same channels", path,
                kinds[own->channels], *asked->paths, kinds[first->channels]);
}

// They are decoded side by side, and what they have to say is printed in their order.
static bool read_frames(request *asked) {
    static char lines[IMCL_MAX_FRAMES][HELD_BYTES];
    bool is_read[IMCL_MAX_FRAMES];
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < asked->count; i++) {
        report_hold(lines[i]);
        is_read[i] = photo_read(asked->paths[i], asked->job.part, false, &asked->frames[i]);
        report_hold(NULL);
    }
    progress_clear();
    for (int i = 0; i < asked->count; i++) {
        fputs(lines[i], stderr);
        if (!is_read[i] || !check_frame(asked, i))
            return false;
    }
    return !asked->lut || check_is_rgb(*asked->paths, asked->frames);
}

static bool blame_a_frame(const request *asked) {
    for (int i = 0; i < asked->count; i++)
        if (has_missing_values(&asked->frames[i].stored))
            return FAIL("%s has NaN or infinite values", asked->paths[i]);
    return FAIL("a frame's values are too large; white is 1");
}

static bool fuse(request *asked) {
    verb_job *job = &asked->job;
    imcl_image *frames[IMCL_MAX_FRAMES], *result = NULL;
    imcl_type type = photo_is_array(asked->output) ? IMCL_F32 : IMCL_U8;
    for (int i = 0; i < asked->count; i++) {
        const photo *frame = &asked->frames[i];
        type = frame->layout.type > type ? frame->layout.type : type;
        if (!job_image(job, &frame->layout, frame->origin, &frames[i]))
            return false;
    }
    if (!photo_create_for(asked->output, asked->frames, type, &asked->result) ||
        !job_image(job, &asked->result.layout, asked->result.origin, &result))
        return false;
    const imcl_layout floats =
        imcl_layout_like(&asked->result.layout, IMCL_F32, asked->result.layout.channels);
    imcl_image *fused = result;
    if (asked->lut && !job_image(job, &floats, NULL, &fused))
        return false;
    imcl_status status = imcl_fuse(frames, asked->count, fused, &asked->params);
    if (status == IMCL_OK && asked->lut)
        status = imcl_lut_apply(asked->lut, fused, result, NULL);
    return status == IMCL_ERROR_NOT_FINITE ? blame_a_frame(asked) : succeeded(status);
}

static bool run(request *asked) {
    output *file = output_begin(asked->output, OUTPUT_PHOTO);
    return file && (!asked->cube || read_cube(asked->cube, &asked->lut)) && read_frames(asked) &&
           job_open_device(&asked->job) && fuse(asked) && job_report(&asked->job) &&
           photo_write(file, &asked->result) && outputs_commit();
}

int run_fuse(int argc, char **argv) {
    request asked = {.params = IMCL_FUSION_DEFAULTS};
    if (!parse(argc, argv, &asked))
        return EXIT_USAGE;
    const bool is_done = run(&asked);
    job_release(&asked.job);
    imcl_lut_release(asked.lut);
    for (int i = 0; i < asked.count; i++)
        photo_release(&asked.frames[i]);
    photo_release(&asked.result);
    return exit_code(is_done);
}
