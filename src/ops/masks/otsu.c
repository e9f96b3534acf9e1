#include "imcl/threshold.h"
#include "ops/masks/masks.h"
#include "ops/rank.h"

#include <float.h>
#include <stdlib.h>

enum { FLOAT_BINS = 256, MOST_BINS = 1 << 16 };

// The last bin of the darker class, where the variance between the classes is greatest.
static uint32_t best_cut(const uint32_t *counts, uint32_t bins) {
    int64_t voxels = 0, bin_sum = 0;
    for (uint32_t bin = 0; bin < bins; bin++) {
        voxels += counts[bin];
        bin_sum += (int64_t)counts[bin] * bin;
    }
    const double all = (double)voxels, all_sum = (double)bin_sum;
    double dark = 0, dark_sum = 0, best_square = 0, best_weight = 1;
    uint32_t best = 0;
    for (uint32_t bin = 0; bin < bins && (dark += counts[bin]) < all; bin++) {
        dark_sum += (double)counts[bin] * bin;
        // The variance is in proportion to the square of `apart` over `weight`.
        const double apart = dark_sum * all - all_sum * dark, weight = dark * (all - dark);
        if (apart * apart * best_weight > best_square * weight) {
            best_square = apart * apart;
            best_weight = weight;
            best = bin;
        }
    }
    return best;
}

// The last float of a bin, whose end belongs to the next.
static double last_of_bin(double start, double width, double bin) {
    const double end = start + (bin + 1) * width;
    const float nearest = (float)end;
    return nearest < end || end == start ? nearest : nextafterf(nearest, -INFINITY);
}

static imcl_status cut_histogram(const imcl_counted *counted, double *threshold) {
    const imcl_type type = counted->values->layout.type;
    const uint32_t span = counted->highest - counted->lowest;
    int shift = 0;
    while (span >> shift >= MOST_BINS)
        shift++;
    const uint32_t bins = type == IMCL_F32 ? FLOAT_BINS : (span >> shift) + 1;
    uint32_t *counts = malloc(bins * sizeof *counts);
    if (!counts)
        return IMCL_FAIL_HOST_MEMORY(bins * sizeof *counts);
    const imcl_status status =
        imcl_count_bins(counted, type == IMCL_F32 ? -1 : shift, bins, counts);
    const double cut = status == IMCL_OK ? best_cut(counts, bins) : 0;
    free(counts);
    IMCL_TRY(status);
    const double start = imcl_value_of_rank(type, counted->lowest);
    *threshold = type == IMCL_F32 ? last_of_bin(start, imcl_float_bin_width(counted, bins), cut)
                                  : start + ldexp(cut + 1, shift) - 1;
    return IMCL_OK;
}

static imcl_status run(imcl_image *input, double *threshold) {
    const imcl_type type = input->layout.type;
    IMCL_TRY(imcl_check_mask_input("otsu", input, 32));
    IMCL_TRY(imcl_check_narrow("otsu", input));
    imcl_counted counted = {input, .highest = (uint32_t)imcl_type_max(imcl_type_bits(type))};
    if (type == IMCL_F32) {
        counted.lowest = (uint32_t)imcl_rank_of(type, -FLT_MAX);
        counted.highest = (uint32_t)imcl_rank_of(type, FLT_MAX);
    }
    imcl_counted present = counted;
    IMCL_TRY(imcl_narrow_to_present(&present));
    if (imcl_image_context(input)->prepare_depth)
        return cut_histogram(&counted, threshold);
    if (present.lowest <= present.highest)
        return cut_histogram(&present, threshold);
    *threshold = NAN;
    return IMCL_OK;
}

imcl_status imcl_otsu(imcl_image *input, double *threshold) {
    IMCL_REQUIRE("otsu", input);
    IMCL_REQUIRE("otsu", threshold);
    imcl_context *context = imcl_image_context(input);
    imcl_operation_begin(context, "otsu");
    return imcl_call_end(context, run(input, threshold));
}
