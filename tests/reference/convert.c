#include "reference/convert.h"

#include <float.h>
#include <math.h>

static long double whole_within(long double value, long double lowest, long double highest) {
    return isnan(value) ? 0 : fminl(fmaxl(nearbyintl(value), lowest), highest);
}

long double reference_store(imcl_type type, void *pixels, size_t index, long double value) {
    switch (type) {
    case IMCL_U8:
        return ((uint8_t *)pixels)[index] = (uint8_t)whole_within(value, 0, UINT8_MAX);
    case IMCL_I8:
        return ((int8_t *)pixels)[index] = (int8_t)whole_within(value, INT8_MIN, INT8_MAX);
    case IMCL_U16:
        return ((uint16_t *)pixels)[index] = (uint16_t)whole_within(value, 0, UINT16_MAX);
    case IMCL_I16:
        return ((int16_t *)pixels)[index] = (int16_t)whole_within(value, INT16_MIN, INT16_MAX);
    case IMCL_U32:
        return ((uint32_t *)pixels)[index] = (uint32_t)whole_within(value, 0, UINT32_MAX);
    case IMCL_I32:
        return ((int32_t *)pixels)[index] = (int32_t)whole_within(value, INT32_MIN, INT32_MAX);
    case IMCL_U64:
        return ((uint64_t *)pixels)[index] = (uint64_t)whole_within(value, 0, UINT64_MAX);
    case IMCL_I64:
        return ((int64_t *)pixels)[index] = (int64_t)whole_within(value, INT64_MIN, INT64_MAX);
    case IMCL_F32:
        return ((float *)pixels)[index] =
                   (float)(isfinite(value) ? fminl(fmaxl(value, -FLT_MAX), FLT_MAX) : value);
    default:
        return ((double *)pixels)[index] = (double)value;
    }
}

long double reference_load(imcl_type type, const void *pixels, size_t index) {
    switch (type) {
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
