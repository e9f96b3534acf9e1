#include "reference/regions.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

// What is not measured must be NaN.
static bool is_near(double got, bool is_measured, long double wanted, long double tolerance) {
    if (!is_measured || isnan(wanted))
        return isnan(got);
    return got == (double)wanted || fabsl(got - wanted) <= tolerance + DBL_TRUE_MIN;
}

static bool is_exactly(imcl_int128 got, long double wanted) {
    return ldexpl((long double)got.high, 64) + (long double)got.low == wanted;
}

static const char *shape_fault(const imcl_layout *grid, unsigned measures,
                               const reference_region *wanted, const imcl_region *got) {
    const bool has_box = measures & IMCL_MEASURE_BOX;
    long double size = (long double)wanted->count;
    if (reference_reported_label(grid->type, got->label) != wanted->label)
        return "a label";
    for (int axis = 0; axis < 3; axis++) {
        const long double centre = wanted->places[axis] / wanted->count;
        size *= axis < grid->axes ? grid->spacing[axis] : 1;
        if (got->first[axis] != has_box * wanted->first[axis] ||
            got->last[axis] != has_box * wanted->last[axis])
            return "a box";
        if (!is_near(got->centroid[axis], measures & IMCL_MEASURE_CENTROID, centre, 1e-15 * centre))
            return "a centroid";
    }
    if (got->count != wanted->count || !is_near(got->size, true, size, 1e-15 * size))
        return "a count or a size";
    return NULL;
}

static const char *values_fault(imcl_type type, unsigned measures, const reference_region *wanted,
                                const imcl_region *got) {
    const bool has_sum = measures & (IMCL_MEASURE_SUM | IMCL_MEASURE_DEVIATION);
    const bool has_range = measures & IMCL_MEASURE_RANGE, is_integer = type < IMCL_F32;
    const long double count = (long double)wanted->count;
    const long double error = (type == IMCL_F32 ? 1e-7 : 1e-15) * wanted->magnitudes;
    if (!is_near(got->sum, has_sum, wanted->sum, error) ||
        !is_near(got->mean, has_sum, wanted->sum / count, error / count))
        return "a sum or a mean";
    if (!is_near(got->min, has_range, wanted->min, 0) ||
        !is_near(got->max, has_range, wanted->max, 0))
        return "a minimum or a maximum";
    // The second term is the reference's own error, from its rounded mean.
    const long double deviation = sqrtl(wanted->squared_deviations / count);
    if (!is_near(got->deviation, measures & IMCL_MEASURE_DEVIATION, deviation,
                 (type == IMCL_F32 ? 1e-6 : 1e-13) * deviation +
                     1e-17 * wanted->magnitudes / count))
        return "a deviation";
    if (is_integer && has_sum &&
        (got->exact_sum.low != wanted->exact_sum.low ||
         got->exact_sum.high != wanted->exact_sum.high))
        return "an exact sum";
    if (is_integer && has_range &&
        (!is_exactly(got->exact_min, wanted->min) || !is_exactly(got->exact_max, wanted->max)))
        return "an exact minimum or maximum";
    return NULL;
}

const char *reference_statistics_fault(const packed_image *labels, const packed_image *values,
                                       unsigned measures, const imcl_statistics *statistics) {
    const reference_regions wanted = reference_measure(labels, values);
    if (!wanted.at)
        return "the reference's memory";
    const char *fault = imcl_statistics_count(statistics) == wanted.count ? NULL : "the count";
    for (size_t i = 0; !fault && i < wanted.count; i++) {
        const imcl_region got = imcl_statistics_at(statistics, i);
        fault = shape_fault(&labels->layout, measures, &wanted.at[i], &got);
        if (!fault)
            fault = values_fault(values->layout.type, values->pixels ? measures : 0, &wanted.at[i],
                                 &got);
    }
    free(wanted.at);
    return fault;
}
