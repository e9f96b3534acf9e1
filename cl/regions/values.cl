// The sums and the range of one label's values in one block, in integers alone.
//
// A value's magnitude is cut into DIGITS digits, whose sums and products cannot overflow. Integers
// are exact. Floats are rounded to the last digit of the greatest one, which has spare bits: those
// near it stay exact, so a deviation does not suffer from a large mean.
#ifndef IMCL_REGIONS_VALUES_CL
#define IMCL_REGIONS_VALUES_CL

#include "imcl/common/rank.cl"
#include "imcl/regions/block.cl"

#define DIGIT_BITS 28
#define FRACTION_BITS (VALUE_BITS == 64 ? 52 : 23)
#define SPARE_BITS (DIGITS * DIGIT_BITS - FRACTION_BITS - 1)
#define INFINITE ((SIGN - 1) >> FRACTION_BITS << FRACTION_BITS)

DEFINE_BLOCK_READER(read_values, VALUE, BITS)

typedef struct {
    long sum[DIGITS];
    ulong squares[2 * DIGITS - 1];
    uint exponent;                   // the digits count 2 to this power
    BITS highest, lowest_flipped;    // as ranks
    uint above_finite, below_finite; // 1 for an infinity, 2 for NaN
} value_sums;

// -1 if the bit is set, or else 0. On AMD, a block's worth of bools would fill the scalar
// registers.
IMCL_INLINE int spread_bit(uint bits, int bit) {
    return (int)(bits << (31 - bit)) >> 31;
}

IMCL_INLINE int if_negative(BITS value) {
    return VALUE_IS_SIGNED ? spread_bit(value >> (VALUE_BITS - 8), 7) : 0;
}

IMCL_INLINE uint exponent_of(BITS magnitude) {
    return max((uint)(magnitude >> FRACTION_BITS), 1u);
}

IMCL_INLINE BITS digits_of(BITS value, uint exponent) {
    if (!VALUE_IS_FLOAT)
        return (VALUE)((value ^ if_negative(value)) - if_negative(value));
    const BITS magnitude = value & ~SIGN;
    const uint own = exponent_of(magnitude);
    const BITS doubled = (magnitude - ((BITS)(own - 1) << FRACTION_BITS)) << (SPARE_BITS + 1);
    return ((doubled >> min(exponent - own, VALUE_BITS - 1u)) + 1) >> 1;
}

IMCL_INLINE void add_value(value_sums *sums, BITS value) {
    const ulong magnitude = digits_of(value, sums->exponent);
    uint digits[DIGITS];
#pragma unroll
    for (int i = 0; i < DIGITS; i++) {
        digits[i] = magnitude >> DIGIT_BITS * i & (DIGITS > 1 ? (1 << DIGIT_BITS) - 1 : ~0u);
        sums->sum[i] += (long)(int)digits[i] * (if_negative(value) | 1);
#pragma unroll
        for (int j = 0; j <= i; j++)
            sums->squares[i + j] += (ulong)digits[i] * (j < i ? 2 * digits[j] : digits[j]);
    }
}

IMCL_INLINE uint beyond_finite(BITS magnitude) {
    return (magnitude >= INFINITE) + (magnitude > INFINITE);
}

// The compiler drops what the row has no field for.
IMCL_INLINE value_sums sum_values(const BITS values[BLOCK], uint members) {
    value_sums sums = {{0}};
    BITS own[BLOCK], greatest = 0;
    FOR_VOXELS (i) {
        const BITS if_member = spread_bit(members, i);
        own[i] = values[i] & if_member;
        greatest = max(greatest, own[i] & ~SIGN);
        sums.highest = max(sums.highest, rank_of(values[i]) & if_member);
        sums.lowest_flipped = max(sums.lowest_flipped, ~rank_of(values[i]) & if_member);
    }
    if (VALUE_IS_FLOAT && greatest >= INFINITE) {
        FOR_VOXELS (i) {
            const uint beyond = beyond_finite(own[i] & ~SIGN);
            sums.above_finite = max(sums.above_finite, own[i] & SIGN ? 0 : beyond);
            sums.below_finite = max(sums.below_finite, own[i] & SIGN ? beyond : 0);
        }
        return sums;
    }
    sums.exponent = VALUE_IS_FLOAT ? exponent_of(greatest) : 0;
    FOR_VOXELS (i) {
        add_value(&sums, own[i]);
    }
    return sums;
}

#endif
