#include "common/report.h"
#include "dropping.h"
#include "geojson.h"
#include "job.h"
#include "tables.h"
#include "verbs.h"

static const char usage[] = "Usage: imcl label INPUT [-o OUTPUT] [OPTION]...\n"
                            "Numbers the connected regions of the foreground from 1, and prints "
                            "how many there are.\n" VOLUME_FILES;

enum { CONTOUR_KINDS = 2 };

typedef struct request {
    verb_job job;
    const char *output, *preview, *stats, *values_path, *outlines_path,
        *contour_paths[CONTOUR_KINDS];
    imcl_label_params params;
    dropping dropping;
    const char *keeps_labels;
    int64_t values_channel;

    volume values, labels;
    uint64_t count;
    imcl_statistics *statistics;
    imcl_contours *contours[CONTOUR_KINDS];
    imcl_outlines *outlines;
} request;

static bool parse(int argc, char **argv, request *asked) {
    const char *connectivity = NULL, *by_value = NULL, *channel = NULL;
    const cli_option options[] = {
        {"output", 'o', "FILE", "the labels, in i32 unless they are kept", &asked->output},
        {"preview", 0, "FILE", "a .png of the middle slice of the labels", &asked->preview},
        {"connectivity", 0, "N", "4 (the default) or 8 in 2D; 6, 18 or 26 in 3D", &connectivity},
        {"by-value", 0, NULL, "keep touching regions of different value apart", &by_value},
        {"keep-labels", 0, NULL, "the input is labels already, whose numbers stay",
         &asked->keeps_labels},
        DROPPING_OPTIONS(&asked->dropping),
        {"stats", 0, "FILE", "a .csv with a row for each component", &asked->stats},
        {"values", 0, "FILE", "an image to measure inside each one, for --stats",
         &asked->values_path},
        {"values-channel", 0, "N", "the channel of that image, or else of the input", &channel},
        {"outlines", 0, "FILE", "a .geojson of the polygons, in 2D", &asked->outlines_path},
        {"corners", 0, "FILE", "a .csv of the corner points, in 2D",
         &asked->contour_paths[IMCL_CONTOUR_CORNERS]},
        {"boundary", 0, "FILE", "a .csv of the boundary pixels, in 2D",
         &asked->contour_paths[IMCL_CONTOUR_BOUNDARY]},
        THRESHOLD_OPTION(&asked->job),
        JOB_OPTIONS(&asked->job),
        {0},
    };
    if (!job_parse(&asked->job, "label", argc, argv, usage, options) ||
        !parse_index("values-channel", channel, &asked->values_channel) ||
        !parse_connectivity(connectivity, &asked->params.connectivity) ||
        !dropping_parse(&asked->dropping))
        return false;
    asked->params.by_value = by_value != NULL;
    asked->dropping.params.renumber = !asked->keeps_labels;
    asked->dropping.is_asked |= asked->keeps_labels != NULL;
    if (asked->keeps_labels && (connectivity || by_value || asked->job.threshold_text))
        return FAIL("--keep-labels does not go with --connectivity, --by-value or --threshold");
    if (channel && !asked->values_path)
        asked->values_path = asked->job.path;
    return asked->stats || !asked->values_path ||
           FAIL("%s needs --stats FILE.csv", channel ? "--values-channel" : "--values");
}

static bool load(request *asked) {
    verb_job *job = &asked->job;
    if (!job_read(job, asked->stats || asked->dropping.min_volume > 0))
        return false;
    if (asked->keeps_labels && !volume_as_labels(job->path, &job->input))
        return false;
    if ((asked->contour_paths[0] || asked->contour_paths[1] || asked->outlines_path) &&
        !job_check_slice(job, "--outlines, --corners and --boundary need"))
        return false;
    return !asked->values_path || job_read_beside(job, asked->values_path, "--values-channel",
                                                  asked->values_channel, &asked->values);
}

static bool describe(request *asked, imcl_image *labels) {
    imcl_image *values = NULL;
    if (asked->values_path &&
        !job_image(&asked->job, &asked->values.layout, asked->values.pixels, &values))
        return false;
    if (asked->stats && !succeeded(imcl_measure_labels(labels, values, &asked->statistics, NULL)))
        return false;
    if (asked->outlines_path && !succeeded(imcl_find_outlines(labels, &asked->outlines)))
        return false;
    imcl_contours_params params = IMCL_CONTOURS_DEFAULTS;
    for (int kind = 0; kind < CONTOUR_KINDS; kind++) {
        params.kind = (imcl_contour_kind)kind;
        if (asked->contour_paths[kind] &&
            !succeeded(imcl_find_contours(labels, &asked->contours[kind], &params)))
            return false;
    }
    return true;
}

// On the host they need no copy if the device shares its memory, and can be too large for it.
static bool stay_on_host(const verb_job *job, imcl_type type) {
    const imcl_device_info *device = imcl_context_device(job->context);
    const uint64_t bytes = (uint64_t)imcl_layout_pixels(&job->input.layout) * imcl_type_size(type);
    return device->shares_memory || bytes > device->max_buffer_bytes ||
           bytes > device->memory_bytes / 4;
}

static imcl_type label_type(const request *asked) {
    return asked->keeps_labels ? asked->job.input.layout.type : job_label_type(&asked->job);
}

static bool label(request *asked) {
    verb_job *job = &asked->job;
    const imcl_type type = label_type(asked);
    imcl_image *labels = NULL;
    const bool is_on_host = stay_on_host(job, type);
    if (!(is_on_host ? job_result(job, type, 1, &asked->labels, &labels)
                     : job_blank(job, type, &labels)) ||
        !succeeded(asked->keeps_labels
                       ? imcl_convert(job->source, labels)
                       : imcl_label(job->source, labels, &asked->count, &asked->params)))
        return false;
    asked->labels.has_labels = true;
    return succeeded(dropping_apply(&asked->dropping, labels, &asked->count)) &&
           (is_on_host || !(asked->output || asked->preview) ||
            job_fetch_labels(job, labels, &asked->labels)) &&
           describe(asked, labels) && job_report(job);
}

static bool run(request *asked) {
    output *labels = NULL, *preview = NULL, *stats = NULL, *outlines = NULL,
           *contours[CONTOUR_KINDS] = {NULL};
    if (!job_begin_output(asked->output, OUTPUT_LABELS, &labels) ||
        !job_begin_output(asked->preview, OUTPUT_PREVIEW, &preview) ||
        !job_begin_output(asked->stats, OUTPUT_TABLE, &stats) ||
        !job_begin_output(asked->outlines_path, OUTPUT_OUTLINES, &outlines) ||
        !job_begin_output(asked->contour_paths[0], OUTPUT_TABLE, &contours[0]) ||
        !job_begin_output(asked->contour_paths[1], OUTPUT_TABLE, &contours[1]) || !load(asked) ||
        !job_cut(&asked->job, asked->params.by_value) || !job_start(&asked->job) || !label(asked))
        return false;
    const imcl_type type = label_type(asked);
    const statistics_table table = {asked->statistics, asked->job.input.layout.axes,
                                    asked->values_path ? &asked->values : NULL, NULL, type};
    return output_write(labels, &asked->labels) && output_write(preview, &asked->labels) &&
           output_write_with(stats, write_statistics, &table) &&
           output_write_with(outlines, write_geojson, &(features){asked->outlines, type}) &&
           output_write_with(contours[0], write_contours,
                             &(contours_table){asked->contours[0], type}) &&
           output_write_with(contours[1], write_contours,
                             &(contours_table){asked->contours[1], type}) &&
           print_count(asked->count) && outputs_commit();
}

int run_label(int argc, char **argv) {
    request asked = {.params = IMCL_LABEL_DEFAULTS};
    if (!parse(argc, argv, &asked))
        return EXIT_USAGE;
    const bool is_done = run(&asked);
    for (int kind = 0; kind < CONTOUR_KINDS; kind++)
        imcl_contours_release(asked.contours[kind]);
    imcl_outlines_release(asked.outlines);
    imcl_statistics_release(asked.statistics);
    job_release(&asked.job);
    volume_release(&asked.values);
    volume_release(&asked.labels);
    return exit_code(is_done);
}
