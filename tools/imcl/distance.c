#include "common/report.h"
#include "job.h"
#include "verbs.h"

static const char usage[] = "Usage: imcl distance INPUT -o OUTPUT [OPTION]...\n"
                            "Gives each foreground voxel its exact distance to the nearest "
                            "background voxel.\n" VOLUME_FILES;

typedef struct request {
    verb_job job;
    const char *output, *nearest, *preview;
    imcl_distance_params params;
    volume distances, sites;
} request;

static bool parse(int argc, char **argv, request *asked) {
    const char *invert = NULL, *is_signed = NULL, *squared = NULL, *per_label = NULL;
    const cli_option options[] = {
        {"output", 'o', "FILE", "the distances, in f32", &asked->output},
        {"nearest", 0, "FILE", "the coordinates of each voxel's nearest site", &asked->nearest},
        {"preview", 0, "FILE", "a .png of the middle slice of the distances", &asked->preview},
        {"invert", 0, NULL, "swap foreground and background", &invert},
        {"signed", 0, NULL, "negative inside the foreground, positive outside", &is_signed},
        {"squared", 0, NULL, "squared distances", &squared},
        {"per-label", 0, NULL, "different values are each other's background", &per_label},
        THRESHOLD_OPTION(&asked->job),
        JOB_OPTIONS(&asked->job),
        {0},
    };
    if (!job_parse(&asked->job, "distance", argc, argv, usage, options))
        return false;
    asked->params.invert = invert != NULL;
    asked->params.is_signed = is_signed != NULL;
    asked->params.squared = squared != NULL;
    asked->params.per_label = per_label != NULL;
    if (per_label && (invert || asked->nearest))
        return FAIL("--per-label does not go with --invert or --nearest");
    return asked->output || asked->nearest || asked->preview ||
           FAIL("distance needs an output: -o FILE");
}

static bool transform(request *asked) {
    verb_job *job = &asked->job;
    imcl_image *distances = NULL, *sites = NULL;
    if ((asked->output || asked->preview) &&
        !job_result(job, IMCL_F32, 1, &asked->distances, &distances))
        return false;
    if (asked->nearest && !job_result(job, IMCL_I32, job->input.layout.axes, &asked->sites, &sites))
        return false;
    asked->sites.channel_kind = CHANNELS_VECTOR;
    return succeeded(imcl_distance(job->source, distances, sites, &asked->params)) &&
           job_report(job);
}

static bool run(request *asked) {
    output *distances = NULL, *sites = NULL, *preview = NULL;
    return job_begin_output(asked->output, OUTPUT_VOLUME, &distances) &&
           job_begin_output(asked->nearest, OUTPUT_VOLUME, &sites) &&
           job_begin_output(asked->preview, OUTPUT_PREVIEW, &preview) &&
           job_read(&asked->job, true) && job_cut(&asked->job, asked->params.per_label) &&
           job_start(&asked->job) && transform(asked) &&
           output_write(distances, &asked->distances) && output_write(sites, &asked->sites) &&
           output_write(preview, &asked->distances) && outputs_commit();
}

int run_distance(int argc, char **argv) {
    request asked = {.params = IMCL_DISTANCE_DEFAULTS};
    if (!parse(argc, argv, &asked))
        return EXIT_USAGE;
    const bool is_done = run(&asked);
    job_release(&asked.job);
    volume_release(&asked.distances);
    volume_release(&asked.sites);
    return exit_code(is_done);
}
