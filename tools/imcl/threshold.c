#include "common/progress.h"
#include "common/report.h"
#include "job.h"
#include "verbs.h"

#include <stdio.h>

static const char usage[] =
    "Usage: imcl threshold INPUT -o OUTPUT --otsu | --above T | --range LOW,HIGH [OPTION]...\n"
    "Makes a mask of 0 and 1 from an image's values.\n" VOLUME_FILES;

typedef struct request {
    verb_job job;
    const char *output, *preview, *otsu, *dark;
    imcl_threshold_params params;
    long double offset, unit; // Otsu's method gets the values less the first, in the second
    volume mask;
} request;

static bool parse(int argc, char **argv, request *asked) {
    const char *above = NULL, *range = NULL;
    const cli_option options[] = {
        {"output", 'o', "FILE", "the mask, in u8", &asked->output},
        {"preview", 0, "FILE", "a .png of the middle slice of the mask", &asked->preview},
        {"otsu", 0, NULL, "what is above Otsu's threshold, which is printed", &asked->otsu},
        {"dark", 0, NULL, "with --otsu, what is not above it", &asked->dark},
        {"above", 0, "T", "what is above T", &above},
        {"range", 0, "LOW,HIGH", "what is from LOW to HIGH, both included", &range},
        JOB_OPTIONS(&asked->job),
        {0},
    };
    double ends[2] = {0};
    if (!job_parse(&asked->job, "threshold", argc, argv, usage, options))
        return false;
    if (!!asked->otsu + !!above + !!range != 1)
        return FAIL("threshold needs one of --otsu, --above T and --range LOW,HIGH");
    if (above && !parse_numbers(above, ',', &asked->params.lower, 1))
        return FAIL("--above needs a number such as 0.5, not \"%s\"", above);
    if (range && (parse_numbers(range, ',', ends, 2) != 2 || ends[0] > ends[1]))
        return FAIL("--range needs two rising numbers such as 100,300, not \"%s\"", range);
    if (range)
        asked->params = (imcl_threshold_params){sizeof asked->params, ends[0], ends[1], false};
    return (asked->otsu || !asked->dark || FAIL("--dark needs --otsu")) &&
           (asked->output || asked->preview || FAIL("threshold needs an output: -o FILE"));
}

static bool load(request *asked) {
    verb_job *job = &asked->job;
    const volume *input = &job->input;
    if (!job_read(job, false))
        return false;
    if (asked->otsu)
        return job_narrow(job, &asked->offset, &asked->unit);
    return !volume_is_scaled(input) ||
           volume_to_type(job->path, input, volume_value_type(input), ROUNDED, &job->derived);
}

static imcl_status find_and_cut(request *asked, imcl_image *mask, double *found) {
    imcl_threshold_params *params = &asked->params;
    if (asked->otsu) {
        const imcl_status status = imcl_otsu(asked->job.source, found);
        if (status != IMCL_OK || isnan(*found))
            return status;
        *params = side_of_threshold(*found, asked->dark);
    }
    return imcl_threshold(asked->job.source, mask, params);
}

static bool cut(request *asked) {
    verb_job *job = &asked->job;
    imcl_image *mask = NULL;
    double found = 0;
    if (!job_result(job, IMCL_U8, 1, &asked->mask, &mask))
        return false;
    imcl_call_begin(job->context, IMCL_CALL_RUN); // so that the input goes to the device once
    if (!succeeded(imcl_call_end(job->context, find_and_cut(asked, mask, &found))))
        return false;
    if (isnan(found))
        return FAIL("%s has no finite value", job->path);
    progress_clear();
    if (asked->otsu)
        printf("%.15Lg\n", asked->offset + found * asked->unit);
    return job_report(job) && fflush(stdout) == 0;
}

int run_threshold(int argc, char **argv) {
    request asked = {.params = IMCL_THRESHOLD_DEFAULTS};
    if (!parse(argc, argv, &asked))
        return EXIT_USAGE;
    output *file = NULL, *preview = NULL;
    const bool is_done = job_begin_output(asked.output, OUTPUT_LABELS, &file) &&
                         job_begin_output(asked.preview, OUTPUT_PREVIEW, &preview) &&
                         load(&asked) && job_start(&asked.job) && cut(&asked) &&
                         output_write(file, &asked.mask) && output_write(preview, &asked.mask) &&
                         outputs_commit();
    job_release(&asked.job);
    volume_release(&asked.mask);
    return exit_code(is_done);
}
