#include "common/progress.h"
#include "common/report.h"
#include "grey_scores.h"
#include "io/masks.h"
#include "io/units.h"
#include "verbs.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char usage[] = "Usage: imcl compare FIRST SECOND [OPTION]...\n"
                            "Prints Dice and the surface distances of two masks, or how two grey "
                            "images differ.\n" VOLUME_FILES;

typedef struct request {
    verb_job job;
    const char *second_path, *grey, *label_text;
    double label;
    volume second, second_mask;
} request;

static bool parse(int argc, char **argv, request *asked) {
    verb_job *job = &asked->job;
    const cli_option options[] = {
        {"grey", 0, NULL, "give the RMS and largest difference, and the correlation", &asked->grey},
        {"label", 0, "N", "the masks are the voxels of this value, instead of non-zero",
         &asked->label_text},
        THRESHOLD_OPTION(job),
        JOB_OPTIONS(job),
        {0},
    };
    const int first = parse_options(argc, argv, usage, options);
    if (argc - first != 2)
        return FAIL("compare takes two inputs, not %d; see imcl compare --help", argc - first);
    job->path = argv[first];
    asked->second_path = argv[first + 1];
    if (!!asked->grey + !!asked->label_text + !!job->threshold_text > 1)
        return FAIL("--grey, --label and --threshold exclude each other");
    return job_parse_values(job) &&
           (!asked->label_text || parse_numbers(asked->label_text, ',', &asked->label, 1) ||
            FAIL("--label needs a number such as 3, not \"%s\"", asked->label_text));
}

static bool states_spacing(const volume *image) {
    const double *spacing = image->layout.spacing;
    return image->place.dimensions || *image->place.unit || spacing[0] != 1 || spacing[1] != 1 ||
           spacing[2] != 1;
}

// The scores must not depend on which file comes first.
static bool agree_on_spacing(request *asked) {
    verb_job *job = &asked->job;
    volume *first = &job->input;
    const volume *second = &asked->second;
    if (job->spacing_count || !states_spacing(second))
        return true;
    if (!states_spacing(first)) {
        memcpy(first->layout.spacing, second->layout.spacing, sizeof first->layout.spacing);
        place_set_unit(&first->place, second->place.unit);
    }
    bool agrees = !*second->spacing_doubt;
    for (int axis = 0; axis < 3; axis++) {
        const double other =
            second->layout.spacing[axis] * unit_ratio(second->place.unit, first->place.unit);
        agrees = agrees && (first->layout.size[axis] == 1 ||
                            fabs(other / first->layout.spacing[axis] - 1) < 0.01);
    }
    return agrees ||
           FAIL(
               "%s and %s differ in voxel size; if they match all the same, give it with --spacing",
               job->path, asked->second_path);
}

static bool read_second(request *asked) {
    const verb_job *job = &asked->job;
    volume_part part = job->part;
    part.takes_only_time = true;
    return volume_read(asked->second_path, part, &asked->second) &&
           job_overlay(job, asked->second_path, &asked->second) &&
           (asked->grey || agree_on_spacing(asked));
}

static bool make_mask(const request *asked, const char *path, const volume *image, volume *mask) {
    const double *threshold = asked->job.threshold_text ? &asked->job.threshold : NULL;
    const bool may_have_fractions =
        imcl_type_is_float(image->layout.type) || volume_is_scaled(image);
    if (!threshold && may_have_fractions) {
        const value_range range = volume_range(image);
        if (range.has_fractions || range.not_finite)
            return FAIL("%s has values that are not whole numbers, so it is no mask; give "
                        "--threshold T or --grey",
                        path);
    }
    if (!volume_to_mask(image, threshold, mask))
        return false;
    for (int64_t i = 0; asked->label_text && i < volume_samples(image); i++)
        ((uint8_t *)mask->pixels)[i] = rintl(volume_value_at(image, i)) == asked->label;
    return true;
}

static bool compare_masks(request *asked) {
    verb_job *job = &asked->job;
    const volume *mask = &asked->second_mask;
    imcl_image *second = NULL;
    imcl_mask_scores scores;
    if (!make_mask(asked, job->path, &job->input, &job->derived) ||
        !make_mask(asked, asked->second_path, &asked->second, &asked->second_mask) ||
        !job_start(job) || !job_image(job, &mask->layout, mask->pixels, &second) ||
        !succeeded(imcl_compare_masks(job->source, second, &scores)))
        return false;
    if (!scores.voxels[0] && !scores.voxels[1])
        report("both masks are empty");
    progress_clear();
    printf("voxels: %" PRIu64 " %" PRIu64 "\nshared voxels: %" PRIu64 "\ndice: %.7g\n",
           scores.voxels[0], scores.voxels[1], scores.shared_voxels, scores.dice);
    printf("hausdorff: %.7g\nhausdorff 95: %.7g\nmean surface distance: %.7g\nunit: %s\n",
           scores.hausdorff, scores.hausdorff_95, scores.mean_distance,
           *job->input.place.unit ? job->input.place.unit : "none");
    return job_report(job);
}

static bool compare_greys(request *asked) {
    verb_job *job = &asked->job;
    grey_scores scores;
    if (!score_greys(job, asked->second_path, &asked->second, &scores))
        return false;
    progress_clear();
    printf("rms difference: %.6g\nlargest difference: %.7g\ncorrelation: %.6g\n", scores.rms,
           scores.largest, scores.correlation);
    if (job->verbose)
        printf("device: %s\n", imcl_context_device(job->context)->name);
    return true;
}

int run_compare(int argc, char **argv) {
    request asked = {0};
    if (!parse(argc, argv, &asked))
        return EXIT_USAGE;
    verb_job *job = &asked.job;
    const bool is_done = job_read(job, !asked.grey) && read_second(&asked) &&
                         (asked.grey ? compare_greys(&asked) : compare_masks(&asked));
    job_release(job);
    volume_release(&asked.second);
    volume_release(&asked.second_mask);
    return exit_code(is_done);
}
