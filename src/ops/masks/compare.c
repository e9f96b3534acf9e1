// Each surface is a label, measured in the distances to the other. Only counts reach the host.
#include "imcl/compare.h"
#include "imcl/distance.h"
#include "imcl/statistics.h"
#include "ops/masks/masks.h"
#include "ops/rank.h"

#include <math.h>

typedef struct comparison {
    imcl_image *masks[2], *backgrounds[2], *surfaces[2], *distances;
    imcl_mask_scores scores;
    double distance_sum, surface_voxels;
} comparison;

// The value at a place in the sorted order, by narrowing the range of ranks to one bin at a time.
// `equals` gets how many of the next places have it too.
static imcl_status select_value(imcl_counted counted, uint64_t place, double *value,
                                uint64_t *equals) {
    enum { BINS = 2048 };
    for (bool is_exact = false; !is_exact;) {
        uint32_t counts[BINS], bin = 0;
        int shift = 0;
        while ((counted.highest - counted.lowest) >> shift >= BINS)
            shift++;
        IMCL_TRY(imcl_count_bins(&counted, shift, BINS, counts));
        for (; bin < BINS - 1 && place >= counts[bin]; bin++)
            place -= counts[bin];
        counted.lowest += bin << shift;
        counted.highest = counted.lowest + (UINT32_C(1) << shift) - 1;
        *equals = counts[bin] - place - 1;
        is_exact = shift == 0;
    }
    *value = imcl_value_of_rank(IMCL_F32, counted.lowest);
    return IMCL_OK;
}

static imcl_status find_percentile(const comparison *job, int side, const imcl_region *surface,
                                   double *value) {
    const imcl_counted counted = {job->distances, job->surfaces[side],
                                  (uint32_t)imcl_rank_of(IMCL_F32, 0),
                                  (uint32_t)imcl_rank_of(IMCL_F32, surface->max)};
    const uint64_t hundredths = 95 * (surface->count - 1);
    uint64_t equals = 0;
    IMCL_TRY(select_value(counted, hundredths / 100, value, &equals));
    double next = *value;
    if (!equals && hundredths % 100)
        IMCL_TRY(select_value(counted, hundredths / 100 + 1, &next, &equals));
    *value += (next - *value) * (double)(hundredths % 100) / 100;
    return IMCL_OK;
}

static imcl_status measure_surface(comparison *job, int side) {
    const imcl_distance_params to_surface = {sizeof to_surface, .invert = true};
    const imcl_statistics_params wanted = {sizeof wanted, IMCL_MEASURE_SUM | IMCL_MEASURE_RANGE};
    imcl_statistics *statistics = NULL;
    IMCL_TRY(imcl_distance(job->surfaces[1 - side], job->distances, NULL, &to_surface));
    IMCL_TRY(imcl_measure_labels(job->surfaces[side], job->distances, &statistics, &wanted));
    imcl_region surface = imcl_statistics_at(statistics, 0);
    imcl_statistics_release(statistics);
    if (imcl_image_context(job->distances)->prepare_depth)
        surface = (imcl_region){.count = 1};
    double percentile = 0;
    IMCL_TRY(find_percentile(job, side, &surface, &percentile));
    job->scores.hausdorff = fmax(job->scores.hausdorff, surface.max);
    job->scores.hausdorff_95 = fmax(job->scores.hausdorff_95, percentile);
    job->distance_sum += surface.sum;
    job->surface_voxels += (double)surface.count;
    return IMCL_OK;
}

// Where one mask is zero, the other's background has two bins.
static imcl_status count_voxels(comparison *job) {
    const uint64_t all = (uint64_t)imcl_layout_pixels(&job->masks[0]->layout);
    uint32_t counts[2][2];
    for (int side = 0; side < 2; side++) {
        const imcl_counted beside = {job->backgrounds[1 - side], job->backgrounds[side], 0, 1};
        IMCL_TRY(imcl_count_bins(&beside, 0, 2, counts[side]));
        job->scores.voxels[side] = all - counts[side][0] - counts[side][1];
    }
    job->scores.shared_voxels = job->scores.voxels[0] - counts[1][0];
    return IMCL_OK;
}

static imcl_status run(comparison *job) {
    imcl_image *first = job->masks[0];
    imcl_mask_scores *scores = &job->scores;
    IMCL_TRY(imcl_check_mask_input("compare", first, 32));
    IMCL_TRY(imcl_check_beside("compare", "second", job->masks[1], first, IMCL_READ));
    IMCL_TRY(imcl_check_channels("compare", "second", job->masks[1], 1));
    for (int side = 0; side < 2; side++) {
        IMCL_TRY(imcl_borrow_like(first, IMCL_U8, 1, &job->backgrounds[side]));
        IMCL_TRY(imcl_borrow_like(first, IMCL_U8, 1, &job->surfaces[side]));
        IMCL_TRY(imcl_mark_background(job->masks[side], job->backgrounds[side]));
        const imcl_arg args[] = {imcl_arg_image(job->backgrounds[side], IMCL_READ),
                                 imcl_arg_image(job->surfaces[side], IMCL_DISCARD)};
        IMCL_TRY(
            imcl_combine_masks("mark_surface", imcl_count_blocks(first), args, IMCL_COUNT(args)));
    }
    IMCL_TRY(count_voxels(job));
    const uint64_t total = scores->voxels[0] + scores->voxels[1];
    scores->dice = total ? 2 * (double)scores->shared_voxels / (double)total : 1;
    if (!scores->voxels[0] || !scores->voxels[1]) {
        scores->hausdorff = scores->hausdorff_95 = scores->mean_distance = total ? HUGE_VAL : 0;
        return IMCL_OK;
    }
    IMCL_TRY(imcl_borrow_like(first, IMCL_F32, 1, &job->distances));
    IMCL_TRY(measure_surface(job, 0));
    IMCL_TRY(measure_surface(job, 1));
    scores->mean_distance = job->distance_sum / job->surface_voxels;
    return IMCL_OK;
}

imcl_status imcl_compare_masks(imcl_image *first, imcl_image *second, imcl_mask_scores *scores) {
    IMCL_REQUIRE("compare", first);
    IMCL_REQUIRE("compare", second);
    IMCL_REQUIRE("compare", scores);
    imcl_context *context = imcl_image_context(first);
    comparison job = {.masks = {first, second}};
    imcl_operation_begin(context, "compare");
    imcl_status status = run(&job);
    for (int side = 0; side < 2; side++) {
        imcl_image_release(job.backgrounds[side]);
        imcl_image_release(job.surfaces[side]);
    }
    imcl_image_release(job.distances);
    if ((status = imcl_call_end(context, status)) == IMCL_OK)
        *scores = job.scores;
    return status;
}
