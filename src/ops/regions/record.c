// Reads the records that cl/regions/report.cl writes.
#include "ops/rank.h"
#include "ops/regions/fields.h"
#include "runtime/layout.h"

#include <math.h>
#include <string.h>

static uint64_t unsigned_of(const uint32_t *words, int count) {
    return words[0] | (count > 1 ? (uint64_t)words[1] << 32 : 0);
}

static double real_of(const uint32_t *words, int count) {
    return (double)unsigned_of(words, 2) + 0x1p64 * (double)unsigned_of(words + 2, count - 2);
}

static imcl_int128 negated(imcl_int128 number) {
    return (imcl_int128){0 - number.low, -number.high - (number.low != 0)};
}

static void decode_shape(const imcl_fields *fields, const uint32_t *row, imcl_region *region) {
    const bool has_centroid = fields->measures & IMCL_MEASURE_CENTROID;
    for (int i = 0; i < 3; i++) {
        const int axis = fields->axes[i];
        region->centroid[axis] = has_centroid ? 0 : NAN;
        if (i >= fields->axis_count)
            continue;
        if (fields->measures & IMCL_MEASURE_BOX) {
            region->first[axis] = ~row[fields->at[IMCL_FIELD_BOX] + 2 * i];
            region->last[axis] = row[fields->at[IMCL_FIELD_BOX] + 2 * i + 1];
        }
        if (has_centroid)
            region->centroid[axis] =
                real_of(&row[fields->at[IMCL_FIELD_PLACES] + 3 * i], 3) / (double)region->count;
    }
}

static double value_of_rank(imcl_type type, uint64_t rank, imcl_int128 *exact) {
    const uint64_t zero = imcl_rank_of(type, 0);
    if (!imcl_type_is_float(type))
        *exact = (imcl_int128){rank - zero, rank < zero ? -1 : 0};
    return imcl_value_of_rank(type, rank);
}

static void decode_range(const imcl_fields *fields, const uint32_t *range, imcl_region *region) {
    const int words = fields->words[IMCL_FIELD_RANGE] / 2;
    const uint64_t all_bits = words == 1 ? UINT32_MAX : UINT64_MAX;
    region->min =
        value_of_rank(fields->value, unsigned_of(range, words) ^ all_bits, &region->exact_min);
    region->max =
        value_of_rank(fields->value, unsigned_of(range + words, words), &region->exact_max);
    if (isnan(region->min) || isnan(region->max))
        region->min = region->max = NAN;
}

static void decode_sums(const imcl_fields *fields, const uint32_t *sum, imcl_region *region) {
    const int kept = fields->kept_words;
    const bool is_negative = sum[kept] >> 31;
    const double count = (double)region->count,
                 digits = real_of(sum, kept) * (is_negative ? -1 : 1);
    const int exponent = fields->unit_exponent + 32 * (int)(sum[kept] & INT32_MAX);
    region->sum = ldexp(digits, exponent);
    region->mean = ldexp(digits / count, exponent);
    if (!imcl_type_is_float(fields->value)) {
        const imcl_int128 magnitude = {unsigned_of(sum, 2),
                                       (int64_t)unsigned_of(sum + 2, kept - 2)};
        region->exact_sum = is_negative ? negated(magnitude) : magnitude;
    }
    const uint32_t *spread = sum + kept + 1;
    if (fields->words[IMCL_FIELD_SQUARES])
        region->deviation = ldexp(sqrt(real_of(spread, kept)) / count,
                                  fields->unit_exponent + 16 * (int)spread[kept]);
}

static void decode_beyond(const uint32_t *beyond, imcl_region *region) {
    static const double magnitudes[] = {0, INFINITY, NAN};
    if (!beyond[0] && !beyond[1])
        return;
    region->sum = region->mean = magnitudes[beyond[1]] - magnitudes[beyond[0]];
    region->deviation = NAN;
}

imcl_region imcl_decode_record(const imcl_fields *fields, const uint32_t *record) {
    const uint32_t *row = record + imcl_key_words(fields);
    const uint64_t key = unsigned_of(record, imcl_key_words(fields));
    imcl_region region = {.label = fields->key == IMCL_I32 ? (int32_t)key : (int64_t)key,
                          .count = unsigned_of(row + fields->at[IMCL_FIELD_COUNT], 2),
                          .sum = NAN,
                          .mean = NAN,
                          .min = NAN,
                          .max = NAN,
                          .deviation = NAN};
    decode_shape(fields, row, &region);
    if (fields->words[IMCL_FIELD_RANGE])
        decode_range(fields, row + fields->at[IMCL_FIELD_RANGE], &region);
    if (fields->words[IMCL_FIELD_SUM])
        decode_sums(fields, row + fields->at[IMCL_FIELD_SQUARES], &region);
    if (fields->words[IMCL_FIELD_BEYOND])
        decode_beyond(row + fields->at[IMCL_FIELD_BEYOND], &region);
    return region;
}
