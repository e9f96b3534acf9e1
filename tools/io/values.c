#include "io/values.h"
#include "common/allocate.h"
#include "common/report.h"
#include "io/axes.h"

#include <float.h>
#include <math.h>

long double volume_stored_at(const volume *image, int64_t index) {
    const void *pixels = image->pixels;
    switch (image->layout.type) {
    case IMCL_U8:
        return ((const uint8_t *)pixels)[index];
    case IMCL_I8:
        return ((const int8_t *)pixels)[index];
    case IMCL_U16:
        return ((const uint16_t *)pixels)[index];
    case IMCL_I16:
        return ((const int16_t *)pixels)[index];
    case IMCL_U32:
        return ((const uint32_t *)pixels)[index];
    case IMCL_I32:
        return ((const int32_t *)pixels)[index];
    case IMCL_U64:
        return ((const uint64_t *)pixels)[index];
    case IMCL_I64:
        return ((const int64_t *)pixels)[index];
    case IMCL_F32:
        return ((const float *)pixels)[index];
    default:
        return ((const double *)pixels)[index];
    }
}

long double volume_value_at(const volume *image, int64_t index) {
    const long double stored = volume_stored_at(image, index);
    return volume_is_scaled(image) ? (double)stored * image->slope + image->intercept : stored;
}

bool volume_create_in_same_order(const volume *image, imcl_type type, volume *result) {
    char order[VOLUME_AXES + 1];
    if (!volume_describe_like(image, result))
        return false;
    result->layout.type = type;
    result->slope = 1;
    result->intercept = 0;
    volume_get_order(image, order);
    volume_set_order(result, order);
    result->pixels = allocate(volume_bytes(result));
    return result->pixels != NULL;
}

// No value has more bits than a double unless it is whole already.
static inline long double nearest_whole(long double value) {
    return fabsl(value) < 0x1p52 ? rint((double)value) : value;
}

// A header holds the slope as a float, so that 255 times a 255th is not quite 1.
static inline bool is_whole_number(const volume *image, long double value) {
    const long double error = fabsl(value - nearest_whole(value));
    return error == 0 ||
           (volume_is_scaled(image) && error <= fabsl(value) * FLT_EPSILON && error < 1e-4);
}

value_range volume_range(const volume *image) {
    long double least = INFINITY, greatest = -INFINITY;
    int64_t not_finite = 0, fractions = 0;
    const int64_t count = volume_samples(image);
#pragma omp parallel for reduction(min : least) reduction(max : greatest) reduction(+ : not_finite, fractions)
    for (int64_t i = 0; i < count; i++) {
        const long double value = volume_value_at(image, i);
        if (isfinite(value)) {
            least = value < least ? value : least;
            greatest = value > greatest ? value : greatest;
            fractions += !is_whole_number(image, value);
        } else {
            not_finite++;
        }
    }
    return (value_range){least, greatest, not_finite, fractions > 0};
}

value_range range_of_type(imcl_type type) {
    if (imcl_type_is_float(type))
        return (value_range){type == IMCL_F32 ? -FLT_MAX : -DBL_MAX,
                             type == IMCL_F32 ? FLT_MAX : DBL_MAX, 0, true};
    const long double count = ldexpl(1, 8 * (int)imcl_type_size(type));
    const long double least = type_is_signed(type) ? -count / 2 : 0;
    return (value_range){least, least + count - 1, 0, false};
}

static bool check_range(const char *path, const volume *image, value_range own, imcl_type type,
                        exactness how) {
    const char *name = imcl_type_name(type);
    const value_range held = range_of_type(type);
    if (!imcl_type_is_float(type) && own.not_finite)
        return FAIL("%s: %s cannot hold NaN or infinity", path, name);
    if (!imcl_type_is_float(type) && own.has_fractions && how == EXACTLY)
        return FAIL("%s: %s cannot hold values that are not whole numbers%s", path, name,
                    volume_is_scaled(image) ? ", which the file's slope and intercept give" : "");
    if (!imcl_type_is_float(type) && how == SATURATED)
        return true;
    if (nearest_whole(own.least) < held.least)
        return FAIL("%s: the value %.10Lg is too low for %s", path, own.least, name);
    if (nearest_whole(own.greatest) > held.greatest)
        return FAIL("%s: the value %.10Lg is too large for %s", path, own.greatest, name);
    return true;
}

static inline void store(const volume *image, int64_t index, long double value) {
    void *pixels = image->pixels;
    switch (image->layout.type) {
    case IMCL_U8:
    case IMCL_I8:
        ((uint8_t *)pixels)[index] = (uint8_t)(int)(double)value;
        break;
    case IMCL_U16:
    case IMCL_I16:
        ((uint16_t *)pixels)[index] = (uint16_t)(int)(double)value;
        break;
    case IMCL_U32:
    case IMCL_I32:
        ((uint32_t *)pixels)[index] = (uint32_t)(int64_t)(double)value;
        break;
    case IMCL_U64:
        ((uint64_t *)pixels)[index] = (uint64_t)value;
        break;
    case IMCL_I64:
        ((int64_t *)pixels)[index] = (int64_t)value;
        break;
    case IMCL_F32:
        ((float *)pixels)[index] = (float)value;
        break;
    default:
        ((double *)pixels)[index] = (double)value;
    }
}

bool volume_to_type(const char *path, const volume *image, imcl_type type, exactness how,
                    volume *result) {
    *result = (volume){0};
    const value_range own = volume_range(image), held = range_of_type(type);
    if (!check_range(path, image, own, type, how) ||
        !volume_create_in_same_order(image, type, result))
        return false;
    const int64_t count = volume_samples(image);
    const bool keeps_integers =
        how == EXACTLY && !imcl_type_is_float(image->layout.type) && !volume_is_scaled(image);
    int64_t changed = count;
#pragma omp parallel for reduction(min : changed)
    for (int64_t i = 0; i < count; i++) {
        long double value = volume_value_at(image, i);
        if (!imcl_type_is_float(type) || !own.has_fractions)
            value = nearest_whole(value);
        if (!imcl_type_is_float(type))
            value = value < held.least ? held.least : value > held.greatest ? held.greatest : value;
        store(result, i, value);
        if (keeps_integers && i < changed && volume_stored_at(result, i) != value)
            changed = i;
    }
    return changed == count || FAIL("%s: %s cannot hold %.0Lf exactly", path, imcl_type_name(type),
                                    volume_value_at(image, changed));
}

// Floats move only towards 0, so that none loses a digit to an outlier. The unit is a power of two,
// which rounds nothing, and leaves most of f32's range to the small values.
bool volume_narrow(const volume *image, long double *offset, long double *unit, volume *result) {
    const value_range range = volume_range(image);
    const long double span = fmaxl(range.greatest - range.least, 0);
    const bool is_whole =
        !imcl_type_is_float(image->layout.type) && !volume_is_scaled(image) && span <= UINT32_MAX;
    const long double start = !isfinite(range.least) ? 0
                              : is_whole             ? range.least
                                                     : fminl(fmaxl(0, range.least), range.greatest);
    const long double factor = is_whole || span == 0 ? 1 : ldexpl(1, 100 - ilogbl(span));
    *offset = start;
    *unit = 1 / factor;
    if (!volume_create_in_same_order(image, is_whole ? IMCL_U32 : IMCL_F32, result))
        return false;
    const int64_t count = volume_samples(image);
#pragma omp parallel for
    for (int64_t i = 0; i < count; i++)
        store(result, i, (volume_value_at(image, i) - start) * factor);
    return true;
}

bool volume_change_type(const char *path, volume *image, imcl_type type, exactness how) {
    if (image->layout.type == type && !volume_is_scaled(image))
        return true;
    volume changed;
    const bool is_changed = volume_to_type(path, image, type, how, &changed);
    volume_replace(image, &changed);
    return is_changed;
}
