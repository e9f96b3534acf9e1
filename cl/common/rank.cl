// Values of any type are compared as integers, so that none needs fp64: see src/ops/rank.h.
//
// VALUE is the unsigned type as wide as the values', and BITS is that widened to 32 or 64 bits.
#ifndef IMCL_COMMON_RANK_CL
#define IMCL_COMMON_RANK_CL

#include "imcl/common/image.cl"

#define VALUE_BITS (8 * (int)sizeof(VALUE))
#define SIGN ((BITS)VALUE_IS_SIGNED << (VALUE_BITS - 1))

// Bits that rise with the value, or with each of a vector's. NaNs lie beyond the infinities.
#define RANK_OF(value) (((value) & (VALUE_IS_FLOAT ? SIGN : 0)) != 0 ? ~(value) : (value) ^ SIGN)

IMCL_INLINE BITS rank_of(BITS value) {
    return RANK_OF(value);
}

#endif
