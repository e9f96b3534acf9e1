// Joins the statistics of an image's parts.
#include "imcl/statistics.h"
#include "ops/tuning.h"
#include "runtime/layout.h"

#include <math.h>
#include <stdlib.h>

static int by_signed_label(const void *a, const void *b) {
    const int64_t first = ((const imcl_region *)a)->label, second = ((const imcl_region *)b)->label;
    return (first > second) - (first < second);
}

static int by_unsigned_label(const void *a, const void *b) {
    const bool is_one_huge =
        (((const imcl_region *)a)->label ^ ((const imcl_region *)b)->label) < 0;
    return is_one_huge ? by_signed_label(b, a) : by_signed_label(a, b);
}

static bool is_below(imcl_int128 a, imcl_int128 b) {
    return a.high < b.high || (a.high == b.high && a.low < b.low);
}

static double real_of(imcl_int128 number) {
    const bool is_negative = number.high < 0;
    const double low = is_negative ? -(double)~number.low - 1 : (double)number.low;
    return 0x1p64 * (double)(number.high + is_negative) + low;
}

// It keeps a value that both have, and does not overflow.
static double mix(double a, double b, double share_of_b) {
    return a == b ? a : a * (1 - share_of_b) + b * share_of_b;
}

static void join_range(imcl_region *all, const imcl_region *part) {
    const bool has_nan = isnan(all->min) || isnan(part->min);
    all->min = has_nan ? NAN : fmin(all->min, part->min);
    all->max = has_nan ? NAN : fmax(all->max, part->max);
    if (is_below(part->exact_min, all->exact_min))
        all->exact_min = part->exact_min;
    if (is_below(all->exact_max, part->exact_max))
        all->exact_max = part->exact_max;
}

static void join_sums(imcl_region *all, const imcl_region *part, double share) {
    const double between = (part->mean / 2 - all->mean / 2) * (2 * sqrt(share * (1 - share)));
    all->deviation =
        isnan(all->deviation + part->deviation)
            ? NAN
            : hypot(hypot(all->deviation * sqrt(1 - share), part->deviation * sqrt(share)),
                    between);
    imcl_int128 *exact = &all->exact_sum;
    const bool is_exact = exact->low || exact->high || part->exact_sum.low || part->exact_sum.high;
    exact->low += part->exact_sum.low;
    exact->high += part->exact_sum.high + (exact->low < part->exact_sum.low);
    all->sum = is_exact ? real_of(*exact) : all->sum + part->sum;
    all->mean = is_exact ? all->sum / (double)all->count : mix(all->mean, part->mean, share);
}

static void join(imcl_region *all, const imcl_region *part) {
    all->count += part->count;
    all->size += part->size;
    const double share = (double)part->count / (double)all->count;
    for (int axis = 0; axis < 3; axis++) {
        all->first[axis] = imcl_min(all->first[axis], part->first[axis]);
        all->last[axis] = imcl_max(all->last[axis], part->last[axis]);
        all->centroid[axis] = mix(all->centroid[axis], part->centroid[axis], share);
    }
    join_range(all, part);
    join_sums(all, part, share);
}

size_t imcl_regions_merge(imcl_region *regions, size_t count, imcl_type type) {
    if (count == 0)
        return 0;
    qsort(regions, count, sizeof *regions,
          imcl_type_is_signed(type) ? by_signed_label : by_unsigned_label);
    size_t last = 0;
    for (size_t i = 1; i < count; i++) {
        if (regions[i].label == regions[last].label)
            join(&regions[last], &regions[i]);
        else
            regions[++last] = regions[i];
    }
    return last + 1;
}
