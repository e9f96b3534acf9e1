#include "common/progress.h"
#include "common/report.h"
#include "job.h"
#include "tables.h"
#include "verbs.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static const char usage[] = "Usage: imcl label INPUT [-o OUTPUT] [OPTION]...\n"
                            "Numbers the connected regions of the foreground from 1, and prints "
                            "how many there are.\n" VOLUME_FILES;

enum { CONTOUR_KINDS = 2 };

typedef struct request {
    verb_job job;
    const char *output, *preview, *stats, *values_path, *contour_paths[CONTOUR_KINDS];
    imcl_label_params params;
    imcl_selection_params selection;
    bool selects;
    const char *keeps_labels;
    double min_volume;
    int64_t values_channel;

    volume values, labels;
    uint64_t count;
    imcl_statistics *statistics;
    imcl_contours *contours[CONTOUR_KINDS];
} request;

static bool parse_count(const char *option, const char *text, double least, uint64_t *count) {
    double number = 0;
    if (!text)
        return true;
    if (!parse_numbers(text, ',', &number, 1) || number < least || number != floor(number))
        return FAIL("--%s needs a whole number from %.0f up, not \"%s\"", option, least, text);
    *count = (uint64_t)fmin(number, 0x1p63);
    return true;
}

static bool parse(int argc, char **argv, request *asked) {
    const char *connectivity = NULL, *by_value = NULL, *least = NULL, *most = NULL, *edge = NULL,
               *largest = NULL, *channel = NULL, *volume_text = NULL;
    const cli_option options[] = {
        {"output", 'o', "FILE", "the labels, in i32", &asked->output},
        {"preview", 0, "FILE", "a .png of the middle slice of the labels", &asked->preview},
        {"connectivity", 0, "N", "4 (the default) or 8 in 2D; 6, 18 or 26 in 3D", &connectivity},
        {"by-value", 0, NULL, "keep touching regions of different value apart", &by_value},
        {"keep-labels", 0, NULL, "the input is labels already, whose numbers stay",
         &asked->keeps_labels},
        {"min-volume", 0, "V", "drop the components under V, in the spacing's units cubed",
         &volume_text},
        {"min-size", 0, "N", "drop the components of fewer than N voxels", &least},
        {"max-size", 0, "N", "drop those of more than N voxels", &most},
        {"drop-edge", 0, NULL, "drop those that touch the image's edge", &edge},
        {"keep-largest", 0, "K", "of the rest, keep the K largest", &largest},
        {"stats", 0, "FILE", "a .csv with a row for each component", &asked->stats},
        {"values", 0, "FILE", "an image to measure inside each one, for --stats",
         &asked->values_path},
        {"values-channel", 0, "N", "the channel of that image, or else of the input", &channel},
        {"corners", 0, "FILE", "a .csv of the corner points, in 2D",
         &asked->contour_paths[IMCL_CONTOUR_CORNERS]},
        {"boundary", 0, "FILE", "a .csv of the boundary pixels, in 2D",
         &asked->contour_paths[IMCL_CONTOUR_BOUNDARY]},
        THRESHOLD_OPTION(&asked->job),
        JOB_OPTIONS(&asked->job),
        {0},
    };
    imcl_selection_params *selection = &asked->selection;
    if (!job_parse(&asked->job, "label", argc, argv, usage, options) ||
        !parse_index("values-channel", channel, &asked->values_channel) ||
        !parse_connectivity(connectivity, &asked->params.connectivity) ||
        (volume_text && !parse_amount("min-volume", volume_text, &asked->min_volume)) ||
        !parse_count("min-size", least, 0, &selection->min_voxels) ||
        !parse_count("max-size", most, fmax((double)selection->min_voxels, 1),
                     &selection->max_voxels) ||
        !parse_count("keep-largest", largest, 1, &selection->keep_largest))
        return false;
    asked->params.by_value = by_value != NULL;
    selection->drop_edge = edge != NULL;
    selection->renumber = !asked->keeps_labels;
    asked->selects = least || most || edge || largest || volume_text || asked->keeps_labels;
    if (asked->keeps_labels && (connectivity || by_value || asked->job.threshold_text))
        return FAIL("--keep-labels does not go with --connectivity, --by-value or --threshold");
    if (channel && !asked->values_path)
        asked->values_path = asked->job.path;
    return asked->stats || !asked->values_path || FAIL("--values needs --stats FILE.csv");
}

static bool load(request *asked) {
    verb_job *job = &asked->job;
    if (!job_read(job, asked->stats || asked->min_volume > 0))
        return false;
    // A spacing that was stored as a float must not drop a component of just that volume.
    double voxels = asked->min_volume * (1 - 1e-6);
    for (int axis = 0; axis < job->input.layout.axes; axis++)
        voxels /= job->input.layout.spacing[axis];
    asked->selection.min_voxels =
        (uint64_t)fmin(fmax(ceil(voxels), (double)asked->selection.min_voxels), 0x1p63);
    if (asked->keeps_labels &&
        (job->input.layout.type >= IMCL_F32 || volume_is_scaled(&job->input)) &&
        !volume_change_type(job->path, &job->input, IMCL_I32, EXACTLY))
        return false;
    if ((asked->contour_paths[0] || asked->contour_paths[1]) && job->input.layout.size[2] > 1)
        return FAIL("--corners and --boundary need a 2D image in x and y, and %s has %" PRId64
                    " slices along z",
                    job->path, job->input.layout.size[2]);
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
    imcl_contours_params params = IMCL_CONTOURS_DEFAULTS;
    for (int kind = 0; kind < CONTOUR_KINDS; kind++) {
        params.kind = (imcl_contour_kind)kind;
        if (asked->contour_paths[kind] &&
            !succeeded(imcl_find_contours(labels, &asked->contours[kind], &params)))
            return false;
    }
    return true;
}

static bool label(request *asked) {
    verb_job *job = &asked->job;
    const imcl_layout *grid = &job->input.layout;
    const imcl_type numbering = imcl_layout_pixels(grid) <= INT32_MAX ? IMCL_I32 : IMCL_U32;
    const imcl_type type = asked->keeps_labels ? grid->type : numbering;
    const imcl_layout layout = imcl_layout_like(grid, type, 1);
    imcl_image *labels = NULL;
    if (!job_image(job, &layout, NULL, &labels) ||
        !succeeded(asked->keeps_labels
                       ? imcl_convert(job->source, labels)
                       : imcl_label(job->source, labels, &asked->count, &asked->params)))
        return false;
    if (asked->selects &&
        !succeeded(imcl_select_labels(labels, labels, &asked->count, &asked->selection)))
        return false;
    if ((asked->output || asked->preview) &&
        !(volume_create_like(&job->input, type, 1, &asked->labels) &&
          succeeded(imcl_image_read(labels, asked->labels.pixels))))
        return false;
    asked->labels.has_labels = true;
    return describe(asked, labels) && job_report(job);
}

// Before the outputs are put in place, so that failing here spares the old ones.
static bool print_count(uint64_t count) {
    progress_clear();
    printf("%" PRIu64 "\n", count);
    return fflush(stdout) == 0;
}

static bool run(request *asked) {
    output *labels = NULL, *preview = NULL, *stats = NULL, *contours[CONTOUR_KINDS] = {NULL};
    if (!job_begin_output(asked->output, OUTPUT_VOLUME, &labels) ||
        !job_begin_output(asked->preview, OUTPUT_PREVIEW, &preview) ||
        !job_begin_output(asked->stats, OUTPUT_TABLE, &stats) ||
        !job_begin_output(asked->contour_paths[0], OUTPUT_TABLE, &contours[0]) ||
        !job_begin_output(asked->contour_paths[1], OUTPUT_TABLE, &contours[1]) || !load(asked) ||
        !job_cut(&asked->job, asked->params.by_value) || !job_start(&asked->job) || !label(asked))
        return false;
    const statistics_table table = {asked->statistics, asked->job.input.layout.axes,
                                    asked->values_path ? &asked->values : NULL};
    return output_write(labels, &asked->labels) && output_write(preview, &asked->labels) &&
           output_write_with(stats, write_statistics, &table) &&
           output_write_with(contours[0], write_contours, asked->contours[0]) &&
           output_write_with(contours[1], write_contours, asked->contours[1]) &&
           print_count(asked->count) && outputs_commit();
}

int run_label(int argc, char **argv) {
    request asked = {.params = IMCL_LABEL_DEFAULTS, .selection = IMCL_SELECTION_DEFAULTS};
    if (!parse(argc, argv, &asked))
        return EXIT_USAGE;
    const bool is_done = run(&asked);
    for (int kind = 0; kind < CONTOUR_KINDS; kind++)
        imcl_contours_release(asked.contours[kind]);
    imcl_statistics_release(asked.statistics);
    job_release(&asked.job);
    volume_release(&asked.values);
    volume_release(&asked.labels);
    return exit_code(is_done);
}
