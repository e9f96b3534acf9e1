#include "common/report.h"
#include "job.h"
#include "verbs.h"

static const char usage[] = "Usage: imcl convert INPUT -o OUTPUT [OPTION]...\n"
                            "Writes an image in another format or type, or one of its channels or "
                            "time points.\n" VOLUME_FILES;

typedef struct request {
    verb_job job;
    const char *output, *type_text, *round;
    imcl_type type;
} request;

static bool parse(int argc, char **argv, request *asked) {
    verb_job *job = &asked->job;
    const cli_option options[] = {
        {"output", 'o', "FILE", "the result", &asked->output},
        {"type", 0, "TYPE", "of the result: u8, i16, f32 and so on", &asked->type_text},
        {"round", 0, NULL, "round the values that --type cannot hold exactly", &asked->round},
        {"spacing", 0, "X,Y,Z", "the voxel size, instead of the file's", &job->spacing_text},
        PART_OPTIONS(job),
        DEVICE_OPTION(&job->device),
        {0},
    };
    return job_parse(job, "convert", argc, argv, usage, options) &&
           (!asked->type_text || parse_type(asked->type_text, &asked->type)) &&
           (asked->type_text || !asked->round || FAIL("--round needs --type")) &&
           (asked->output || FAIL("convert needs an output: -o FILE"));
}

static bool change_type(request *asked) {
    volume *image = &asked->job.input;
    if (!asked->type_text) {
        if (!volume_is_scaled(image) || format_holds_what(asked->output) & HOLDS_NIFTI_HEADER)
            return true;
        asked->type = volume_value_type(image);
    }
    return volume_change_type(asked->output, image, asked->type, asked->round ? ROUNDED : EXACTLY);
}

static bool run(request *asked) {
    verb_job *job = &asked->job;
    output *file = output_begin(asked->output, OUTPUT_VOLUME);
    if (!file || !volume_read(job->path, job->part, &job->input) || !job_settle_spacing(job, false))
        return false;
    if (job->spacing_count && !job->is_corrected)
        volume_keep_spacing(&job->input);
    return change_type(asked) && output_write(file, &job->input) && outputs_commit();
}

int run_convert(int argc, char **argv) {
    request asked = {0};
    if (!parse(argc, argv, &asked))
        return EXIT_USAGE;
    const bool is_done = run(&asked);
    job_release(&asked.job);
    return exit_code(is_done);
}
