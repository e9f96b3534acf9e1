#include "batch.h"
#include "common/progress.h"
#include "geojson.h"
#include "io/values.h"
#include "missing.h"
#include "recipe.h"
#include "tables.h"
#include "verbs.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char usage[] =
    "Usage: imcl segment FILE_OR_FOLDER... [OPTION]...\n"
    "Finds nuclei or other round objects: it blurs, thresholds, fills holes, splits clumps,\n"
    "drops and grows. It prints each file's count and threshold. In the name of an output\n"
    "other than the table, {} stands for the input's.\n" VOLUME_FILES;

enum { LABELS, PREVIEW, OUTLINES, OWN_OUTPUTS };
static const char *const output_options[] = {"output", "preview", "outlines"};
static const output_kind output_kinds[] = {OUTPUT_LABELS, OUTPUT_PREVIEW, OUTPUT_OUTLINES};

typedef struct request {
    verb_job job;
    recipe recipe;
    const char *patterns[OWN_OUTPUTS], *stats;
    int64_t values_channel;
    batch inputs;

    output *table;
    int axes; // of the inputs that were done, or 0
    char unit[sizeof((place){0}.unit)];
    size_t failures;
} request;

// What one input gives.
typedef struct findings {
    segmented objects;
    volume other_channel, labels;
    imcl_statistics *statistics;
    imcl_outlines *outlines;
} findings;

// Gives the index of the first input, or 0.
static int parse(int argc, char **argv, request *asked) {
    recipe *steps = &asked->recipe;
    const char *sigma = NULL, *prominence = NULL, *growth = NULL, *channel = NULL;
    const cli_option options[] = {
        {"output", 'o', "FILE", "the labels, in i32", &asked->patterns[LABELS]},
        {"preview", 0, "FILE", "a .png of the middle slice of the labels",
         &asked->patterns[PREVIEW]},
        {"outlines", 0, "FILE", "a .geojson of the polygons, in 2D", &asked->patterns[OUTLINES]},
        {"stats", 0, "FILE", "one .csv, with a row for each object of each input", &asked->stats},
        {"values-channel", 0, "N", "the channel to measure, if it is another", &channel},
        {"sigma", 0, "S", "of the blur, in the units of the voxel size; one voxel by default",
         &sigma},
        {"threshold", 0, "T", "objects are above T after the blur, instead of Otsu's threshold",
         &asked->job.threshold_text},
        {"dark", 0, NULL, "objects are what is not above it", &steps->dark},
        {"keep-holes", 0, NULL, "do not fill holes", &steps->keeps_holes},
        {"keep-clumps", 0, NULL, "do not split touching objects", &steps->keeps_clumps},
        {"prominence", 0, "H",
         "split where a neck's radius is less by over H; half a voxel by default", &prominence},
        DROPPING_OPTIONS(&steps->dropping),
        {"grow", 0, "D", "then grow the labels by up to D", &growth},
        JOB_OPTIONS(&asked->job),
        {0},
    };
    const int first = parse_options(argc, argv, usage, options);
    const bool is_valid =
        (first < argc || FAIL("segment needs a file or a folder; see imcl segment --help")) &&
        job_parse_values(&asked->job) && dropping_parse(&steps->dropping) &&
        parse_index("values-channel", channel, &asked->values_channel) &&
        (!sigma || parse_amount("sigma", sigma, &steps->sigma)) &&
        (!prominence || parse_amount("prominence", prominence, &steps->prominence)) &&
        (!growth || parse_amount("grow", growth, &steps->growth)) &&
        (!asked->stats || !strstr(asked->stats, "{}") ||
         FAIL("--stats is one table for all inputs, so it takes no {}")) &&
        (!channel || asked->stats || FAIL("--values-channel needs --stats FILE.csv"));
    return is_valid ? first : 0;
}

static const volume *values_of(const request *asked, const findings *found) {
    return found->other_channel.pixels ? &found->other_channel : &asked->job.input;
}

// The table's columns, and the lengths of the options, must mean the same for every input.
static bool check_alike(const request *asked) {
    const volume *input = &asked->job.input;
    const recipe *steps = &asked->recipe;
    const bool has_lengths = asked->stats || steps->sigma > 0 || steps->prominence > 0 ||
                             steps->growth > 0 || steps->dropping.min_volume > 0;
    if (asked->axes && asked->stats && input->layout.axes != asked->axes)
        return FAIL("%s has %d axes, and the table's columns are for %d", asked->job.path,
                    input->layout.axes, asked->axes);
    if (asked->axes && has_lengths && !asked->job.spacing_count &&
        strcmp(input->place.unit, asked->unit) != 0)
        return FAIL(
            "%s has the unit %s, and the first input %s; give all one voxel size with --spacing",
            asked->job.path, *input->place.unit ? input->place.unit : "none",
            *asked->unit ? asked->unit : "none");
    return true;
}

static bool load(request *asked, findings *found) {
    verb_job *job = &asked->job;
    if (!job_read(job, true) || !check_alike(asked) ||
        (asked->patterns[OUTLINES] && !job_check_slice(job, "--outlines needs")))
        return false;
    if (!job_as_floats(job))
        return false;
    if (has_missing_values(job_source_volume(job)))
        return FAIL("%s has NaN or infinite voxels; imcl gaussian fills small gaps", job->path);
    return asked->values_channel == EVERY_INDEX ||
           job_read_beside(job, job->path, "--values-channel", asked->values_channel,
                           &found->other_channel);
}

static bool examine(request *asked, findings *found) {
    verb_job *job = &asked->job;
    if (!load(asked, found) || !job_start(job) ||
        !recipe_follow(&asked->recipe, job, &found->objects))
        return false;
    const volume *measured = values_of(asked, found);
    imcl_image *labels = found->objects.labels, *values = NULL;
    return (!asked->stats ||
            (job_image(job, &measured->layout, measured->pixels, &values) &&
             succeeded(imcl_measure_labels(labels, values, &found->statistics, NULL)))) &&
           (!asked->patterns[OUTLINES] ||
            succeeded(imcl_find_outlines(labels, &found->outlines))) &&
           (!(asked->patterns[LABELS] || asked->patterns[PREVIEW]) ||
            job_fetch_labels(job, labels, &found->labels));
}

static bool begin_own_outputs(const request *asked, output *files[OWN_OUTPUTS]) {
    char name[PATH_MAX];
    for (int i = 0; i < OWN_OUTPUTS; i++)
        if (asked->patterns[i] && !(batch_name_output(asked->patterns[i], asked->job.path, name) &&
                                    job_begin_output(name, output_kinds[i], &files[i])))
            return false;
    return true;
}

static bool add_rows(request *asked, const findings *found, stream *file) {
    const statistics_table table = {found->statistics, asked->job.input.layout.axes,
                                    values_of(asked, found), asked->job.path, IMCL_I32};
    return (asked->axes || write_statistics_header(&table, file)) &&
           write_statistics_rows(&table, file);
}

static bool deliver(request *asked, const findings *found, output *files[OWN_OUTPUTS],
                    stream *table) {
    if (!output_write(files[LABELS], &found->labels) ||
        !output_write(files[PREVIEW], &found->labels) ||
        !output_write_with(files[OUTLINES], write_geojson,
                           &(features){found->outlines, IMCL_I32}) ||
        (table && !add_rows(asked, found, table)))
        return false;
    asked->axes = asked->job.input.layout.axes;
    memcpy(asked->unit, asked->job.input.place.unit, sizeof asked->unit);
    progress_clear();
    printf("%" PRIu64 "\t%.7g\t%s\n", found->objects.count, found->objects.threshold,
           asked->job.path);
    return job_report(&asked->job) && fflush(stdout) == 0 && outputs_commit_after(asked->table);
}

// A bad input is skipped. After a failure to write, the others would most likely fail too.
static bool take_input(request *asked, stream *table) {
    output *files[OWN_OUTPUTS] = {NULL};
    findings found = {0};
    bool goes_on = begin_own_outputs(asked, files);
    if (goes_on && examine(asked, &found))
        goes_on = deliver(asked, &found, files, table);
    else
        asked->failures++;
    outputs_discard_after(asked->table);
    job_clear(&asked->job);
    imcl_statistics_release(found.statistics);
    imcl_outlines_release(found.outlines);
    volume_release(&found.other_channel);
    volume_release(&found.labels);
    return goes_on;
}

static bool take_inputs(const void *state, stream *table) {
    request *asked = (request *)state;
    for (size_t i = 0; i < asked->inputs.count; i++) {
        asked->job.path = asked->inputs.paths[i];
        if (!take_input(asked, table))
            return i > 0 && FAIL("stopped after %zu of the %zu inputs%s", i, asked->inputs.count,
                                 table ? "; the table is not written" : "");
    }
    if (asked->failures && asked->inputs.count > 1)
        report(
            "%zu of the %zu inputs failed, and were left out; any older outputs of theirs remain",
            asked->failures, asked->inputs.count);
    return asked->failures < asked->inputs.count;
}

static bool run(request *asked) {
    for (int i = 0; i < OWN_OUTPUTS; i++)
        if (!batch_check_outputs(&asked->inputs, output_options[i], asked->patterns[i]))
            return false;
    if (!job_begin_output(asked->stats, OUTPUT_TABLE, &asked->table) ||
        !job_open_device(&asked->job))
        return false;
    return (asked->table ? output_write_with(asked->table, take_inputs, asked)
                         : take_inputs(asked, NULL)) &&
           outputs_commit() && !asked->failures;
}

int run_segment(int argc, char **argv) {
    request asked = {.recipe = {.sigma = -1, .prominence = -1}};
    const int first = parse(argc, argv, &asked);
    if (!first)
        return EXIT_USAGE;
    const bool is_done = batch_list(argc - first, argv + first, &asked.inputs) && run(&asked);
    job_release(&asked.job);
    batch_release(&asked.inputs);
    return exit_code(is_done);
}
