// The verbs that take an image as a relief: its maxima, and the basins around seeds.
#include "common/report.h"
#include "io/masks.h"
#include "job.h"
#include "verbs.h"

static const char maxima_usage[] =
    "Usage: imcl maxima INPUT [-o OUTPUT] [OPTION]...\n"
    "Numbers the local maxima from 1, and prints how many there are.\n" VOLUME_FILES;
static const char watershed_usage[] =
    "Usage: imcl watershed INPUT --seeds FILE -o OUTPUT [OPTION]...\n"
    "Floods the input from the seeds, from its lowest values up.\n" VOLUME_FILES;

typedef struct request {
    bool is_watershed;
    verb_job job;
    const char *output, *preview, *mask_path, *seeds_path, *invert;
    int connectivity;
    double prominence;
    volume mask, seeds, labels;
} request;

static bool parse(int argc, char **argv, request *asked) {
    const bool is_watershed = asked->is_watershed;
    const char *connectivity = NULL, *prominence = NULL;
    const cli_option own[2][3] = {
        {{"prominence", 0, "H", "only the peaks that rise more than H over the way to a higher one",
          &prominence},
         {"invert", 0, NULL, "find the minima", &asked->invert},
         {"connectivity", 0, "N", "8 (the default) or 4 in 2D; 26, 18 or 6 in 3D", &connectivity}},
        {{"seeds", 0, "FILE", "labels to start from, with 0 elsewhere", &asked->seeds_path},
         {"invert", 0, NULL, "flood from the highest values down, as for a distance map",
          &asked->invert},
         {"connectivity", 0, "N", "4 (the default) or 8 in 2D; 6, 18 or 26 in 3D", &connectivity}}};
    const cli_option options[] = {
        {"output", 'o', "FILE", "the labels", &asked->output},
        {"preview", 0, "FILE", "a .png of the middle slice of the labels", &asked->preview},
        own[is_watershed][0],
        own[is_watershed][1],
        own[is_watershed][2],
        {"mask", 0, "FILE", "only the voxels that are not zero there take part", &asked->mask_path},
        {"threshold", 0, "T", "only the voxels above T take part", &asked->job.threshold_text},
        JOB_OPTIONS(&asked->job),
        {0},
    };
    if (!job_parse(&asked->job, is_watershed ? "watershed" : "maxima", argc, argv,
                   is_watershed ? watershed_usage : maxima_usage, options) ||
        !parse_connectivity(connectivity, &asked->connectivity) ||
        (prominence && !parse_amount("prominence", prominence, &asked->prominence)))
        return false;
    if (asked->mask_path && asked->job.threshold_text)
        return FAIL("--mask does not go with --threshold");
    return !is_watershed ||
           ((asked->seeds_path || FAIL("watershed needs --seeds FILE")) &&
            (asked->output || asked->preview || FAIL("watershed needs an output: -o FILE")));
}

static bool load(request *asked) {
    verb_job *job = &asked->job;
    long double offset = 0, unit = 1;
    if (!job_read(job, false) || !job_narrow(job, &offset, &unit))
        return false;
    asked->prominence = (double)(asked->prominence / unit);
    return (!asked->mask_path || job_read_mask(job, asked->mask_path, &asked->mask)) &&
           (!job->threshold_text || volume_to_mask(&job->input, &job->threshold, &asked->mask)) &&
           (!asked->seeds_path ||
            (job_read_beside(job, asked->seeds_path, "", EVERY_INDEX, &asked->seeds) &&
             volume_as_labels(asked->seeds_path, &asked->seeds)));
}

static bool find_maxima(request *asked, imcl_image *mask) {
    verb_job *job = &asked->job;
    const int connectivity = asked->connectivity ? asked->connectivity : IMCL_ALL_NEIGHBOURS;
    const imcl_maxima_params params = {sizeof params, connectivity, asked->prominence,
                                       asked->invert != NULL};
    const imcl_label_params joined = {sizeof joined, connectivity, false};
    imcl_image *maxima = NULL, *labels = NULL;
    uint64_t count = 0;
    return job_blank(job, IMCL_U8, &maxima) && job_blank(job, job_label_type(job), &labels) &&
           succeeded(imcl_local_maxima(job->source, mask, maxima, &params)) &&
           succeeded(imcl_label(maxima, labels, &count, &joined)) &&
           job_fetch_labels(job, labels, &asked->labels) && job_report(job) && print_count(count);
}

static bool find_basins(request *asked, imcl_image *mask) {
    verb_job *job = &asked->job;
    const imcl_watershed_params params = {sizeof params, asked->connectivity,
                                          asked->invert != NULL};
    imcl_image *seeds = NULL, *labels = NULL;
    return job_image(job, &asked->seeds.layout, asked->seeds.pixels, &seeds) &&
           job_blank(job, asked->seeds.layout.type, &labels) &&
           succeeded(imcl_watershed(job->source, seeds, mask, labels, &params)) &&
           job_fetch_labels(job, labels, &asked->labels) && job_report(job);
}

static int run(int argc, char **argv, request *asked) {
    if (!parse(argc, argv, asked))
        return EXIT_USAGE;
    verb_job *job = &asked->job;
    output *file = NULL, *preview = NULL;
    imcl_image *mask = NULL;
    const bool is_done =
        job_begin_output(asked->output, OUTPUT_LABELS, &file) &&
        job_begin_output(asked->preview, OUTPUT_PREVIEW, &preview) && load(asked) &&
        job_start(job) &&
        (!asked->mask.pixels || job_image(job, &asked->mask.layout, asked->mask.pixels, &mask)) &&
        (asked->is_watershed ? find_basins : find_maxima)(asked, mask) &&
        output_write(file, &asked->labels) && output_write(preview, &asked->labels) &&
        outputs_commit();
    job_release(job);
    volume_release(&asked->mask);
    volume_release(&asked->seeds);
    volume_release(&asked->labels);
    return exit_code(is_done);
}

int run_maxima(int argc, char **argv) {
    return run(argc, argv, &(request){.is_watershed = false});
}

int run_watershed(int argc, char **argv) {
    return run(argc, argv, &(request){.is_watershed = true});
}
