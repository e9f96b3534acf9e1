#include "recipe.h"

#include <math.h>
#include <string.h>

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const imcl_status status = (call);                                                         \
        if (status != IMCL_OK)                                                                     \
            return status;                                                                         \
    } while (0)

typedef struct workbench {
    imcl_image *field, *mask, *peaks; // the first has the blurred values, and then the distances
} workbench;

// `pick` is fmin or fmax.
static double voxel_side(const imcl_layout *grid, double (*pick)(double, double)) {
    double side = NAN;
    for (int axis = 0; axis < grid->axes; axis++)
        if (grid->size[axis] > 1)
            side = pick(side, grid->spacing[axis]);
    return isnan(side) ? 1 : side;
}

static bool is_constant(const volume *image) {
    const size_t size = imcl_type_size(image->layout.type);
    return !memcmp(image->pixels, (char *)image->pixels + size,
                   (size_t)(volume_samples(image) - 1) * size);
}

static imcl_status find_foreground(const recipe *steps, const verb_job *job, const workbench *bench,
                                   double *threshold) {
    const double sigma = steps->sigma < 0 ? voxel_side(&job->input.layout, fmin) : steps->sigma;
    // Otsu's method would part a blank picture by the blur's rounding errors.
    const bool is_blank = is_constant(&job->input);
    const imcl_gaussian_params blur = IMCL_GAUSSIAN_SIGMA(is_blank ? 0 : sigma);
    TRY(imcl_gaussian(job->source, bench->field, &blur));
    *threshold = job->threshold;
    if (!job->threshold_text)
        TRY(imcl_otsu(bench->field, threshold));
    const bool is_dark = steps->dark && (!is_blank || job->threshold_text);
    const imcl_threshold_params range = side_of_threshold(*threshold, is_dark);
    TRY(imcl_threshold(bench->field, bench->mask, &range));
    return steps->keeps_holes ? IMCL_OK : imcl_fill_holes(bench->mask, bench->mask, NULL);
}

// With the same neighbours throughout, every clump has a peak and is flooded whole.
static imcl_status split_clumps(const recipe *steps, const workbench *bench, segmented *result) {
    const imcl_layout *grid = imcl_image_layout(bench->mask);
    const imcl_label_params joined = {sizeof joined, IMCL_ALL_NEIGHBOURS, false};
    if (steps->keeps_clumps)
        return imcl_label(bench->mask, result->labels, &result->count, &joined);
    // The distances ripple by about that much.
    const double prominence =
        steps->prominence < 0 ? voxel_side(grid, fmax) / 2 : steps->prominence;
    const imcl_maxima_params peaks = {sizeof peaks, joined.connectivity, prominence, false};
    const imcl_watershed_params downhill = {sizeof downhill, joined.connectivity, true};
    TRY(imcl_distance(bench->mask, bench->field, NULL, NULL));
    TRY(imcl_local_maxima(bench->field, bench->mask, bench->peaks, &peaks));
    TRY(imcl_label(bench->peaks, result->labels, &result->count, &joined));
    return imcl_watershed(bench->field, result->labels, bench->mask, result->labels, &downhill);
}

static imcl_status follow(const recipe *steps, const verb_job *job, const workbench *bench,
                          segmented *result) {
    const imcl_grow_params growth = {sizeof growth, steps->growth};
    TRY(find_foreground(steps, job, bench, &result->threshold));
    TRY(split_clumps(steps, bench, result));
    TRY(dropping_apply(&steps->dropping, result->labels, &result->count));
    return steps->growth > 0 ? imcl_grow_labels(result->labels, result->labels, &growth) : IMCL_OK;
}

bool recipe_follow(const recipe *steps, verb_job *job, segmented *result) {
    workbench bench;
    return job_blank(job, IMCL_F32, &bench.field) && job_blank(job, IMCL_U8, &bench.mask) &&
           job_blank(job, IMCL_U8, &bench.peaks) &&
           job_blank(job, job_label_type(job), &result->labels) &&
           (follow(steps, job, &bench, result) == IMCL_OK ||
            FAIL("%s: %s", job->path, imcl_last_error()));
}
