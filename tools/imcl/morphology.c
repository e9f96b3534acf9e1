// The verbs that change a mask's shape, or a label image's. They differ in one option and one call.
#include "common/report.h"
#include "job.h"
#include "verbs.h"

#include <stdio.h>

typedef enum action { BALL, FILL, GROW } action;

typedef struct request {
    const char *verb, *purpose;
    action action;
    imcl_morphology_kind kind;

    verb_job job;
    const char *output, *preview;
    double length;
    int connectivity;
    volume result;
} request;

static bool parse(int argc, char **argv, request *asked) {
    const char *own = NULL;
    const cli_option own_options[] = {
        [BALL] = {"radius", 0, "R", "of the ball, in the units of the voxel size", &own},
        [FILL] = {"connectivity", 0, "N", "of the background: 4 or 6 by default; or 8, 18, 26",
                  &own},
        [GROW] = {"distance", 0, "D", "at most so far, in the units of the voxel size", &own},
    };
    const cli_option *option = &own_options[asked->action];
    const cli_option options[] = {
        {"output", 'o', "FILE",
         asked->action == GROW ? "the labels, in their own type" : "the mask, in u8",
         &asked->output},
        {"preview", 0, "FILE", "a .png of the middle slice of the result", &asked->preview},
        *option,
        JOB_OPTIONS(&asked->job),
        // A threshold would make all labels one.
        asked->action == GROW ? (cli_option){0} : (cli_option)THRESHOLD_OPTION(&asked->job),
        {0},
    };
    char usage[512];
    snprintf(usage, sizeof usage, "Usage: imcl %s INPUT -o OUTPUT [OPTION]...\n%s\n" VOLUME_FILES,
             asked->verb, asked->purpose);
    if (!job_parse(&asked->job, asked->verb, argc, argv, usage, options))
        return false;
    if (asked->action != FILL && !own)
        return FAIL("%s needs --%s %s", asked->verb, option->name, option->value_name);
    return (asked->action == FILL ? parse_connectivity(own, &asked->connectivity)
                                  : parse_amount(option->name, own, &asked->length)) &&
           (asked->output || asked->preview || FAIL("%s needs an output: -o FILE", asked->verb));
}

static bool load(request *asked) {
    verb_job *job = &asked->job;
    if (!job_read(job, asked->action != FILL))
        return false;
    if (asked->action == GROW && volume_is_scaled(&job->input))
        return volume_to_type(job->path, &job->input, IMCL_I32, EXACTLY, &job->derived);
    return job_cut(job, false);
}

static bool change(request *asked) {
    verb_job *job = &asked->job;
    const imcl_morphology_params ball = {sizeof ball, asked->kind, asked->length};
    const imcl_fill_params filling = {sizeof filling, asked->connectivity};
    const imcl_grow_params growth = {sizeof growth, asked->length};
    imcl_image *result = NULL;
    if (!job_result(job, asked->action == GROW ? imcl_image_layout(job->source)->type : IMCL_U8, 1,
                    &asked->result, &result))
        return false;
    asked->result.has_labels =
        asked->action == GROW && !imcl_type_is_float(asked->result.layout.type);
    if (asked->action == BALL)
        return succeeded(imcl_morphology(job->source, result, &ball));
    return succeeded(asked->action == FILL ? imcl_fill_holes(job->source, result, &filling)
                                           : imcl_grow_labels(job->source, result, &growth));
}

static int run(int argc, char **argv, request *asked) {
    if (!parse(argc, argv, asked))
        return EXIT_USAGE;
    output *file = NULL, *preview = NULL;
    const bool is_done = job_begin_output(asked->output, OUTPUT_LABELS, &file) &&
                         job_begin_output(asked->preview, OUTPUT_PREVIEW, &preview) &&
                         load(asked) && job_start(&asked->job) && change(asked) &&
                         job_report(&asked->job) && output_write(file, &asked->result) &&
                         output_write(preview, &asked->result) && outputs_commit();
    job_release(&asked->job);
    volume_release(&asked->result);
    return exit_code(is_done);
}

int run_dilate(int argc, char **argv) {
    return run(
        argc, argv,
        &(request){"dilate", "Adds a margin of --radius around a mask.", .kind = IMCL_DILATION});
}

int run_erode(int argc, char **argv) {
    return run(argc, argv,
               &(request){"erode", "Takes a margin of --radius off a mask.", .kind = IMCL_EROSION});
}

int run_open(int argc, char **argv) {
    return run(argc, argv,
               &(request){"open",
                          "Removes the parts of a mask that a ball of --radius does not fit into.",
                          .kind = IMCL_OPENING});
}

int run_close(int argc, char **argv) {
    return run(argc, argv,
               &(request){"close",
                          "Fills the gaps of a mask that a ball of --radius does not fit into.",
                          .kind = IMCL_CLOSING});
}

int run_fill(int argc, char **argv) {
    return run(argc, argv, &(request){"fill", "Fills a mask's holes.", .action = FILL});
}

int run_grow(int argc, char **argv) {
    return run(argc, argv,
               &(request){"grow",
                          "Grows labels into the background by up to --distance, without overlap.",
                          .action = GROW});
}
