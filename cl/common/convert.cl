// Conversion that rounds to the nearest, ties to even, and saturates: IMCL_CONVERT(uchar, value).
#ifndef IMCL_COMMON_CONVERT_CL
#define IMCL_COMMON_CONVERT_CL

#include "imcl/common/image.cl"

#define IMCL_CONVERT(type, value) IMCL_JOIN(IMCL_TO_, type)(value)

// Not every driver turns NaN into 0 as it should.
#define IMCL_TO_INTEGER(type, value)                                                               \
    ((value) == (value) ? convert_##type##_sat_rte(value) : (type)0)
#define IMCL_TO_uchar(value) IMCL_TO_INTEGER(uchar, value)
#define IMCL_TO_char(value) IMCL_TO_INTEGER(char, value)
#define IMCL_TO_ushort(value) IMCL_TO_INTEGER(ushort, value)
#define IMCL_TO_short(value) IMCL_TO_INTEGER(short, value)
#define IMCL_TO_uint(value) IMCL_TO_INTEGER(uint, value)
#define IMCL_TO_int(value) IMCL_TO_INTEGER(int, value)
#define IMCL_TO_ulong(value) IMCL_TO_INTEGER(ulong, value)
#define IMCL_TO_long(value) IMCL_TO_INTEGER(long, value)

// value - value is 0 for finite values alone.
#define IMCL_TO_float(value)                                                                       \
    ((value) - (value) == 0 ? clamp((float)(value), -FLT_MAX, FLT_MAX) : (float)(value))
#define IMCL_TO_double(value) ((double)(value))

// Clamps floats or their vectors, and leaves them rounded in their low 16 bits. NaN gives `least`.
#define IMCL_ROUND_INTO_BITS(values, least, most)                                                  \
    (IMCL_AT_MOST(IMCL_AT_LEAST(values, least), most) + 0x1.8p23f)
#define IMCL_AT_LEAST(values, least) ((values) > (least) ? (values) : (least))
#define IMCL_AT_MOST(values, most) ((values) < (most) ? (values) : (most))

// The ends of an integer type, as a ulong and a long.
#define IMCL_MOST(type) (ULONG_MAX >> (64 - 8 * sizeof(type) + ((type)-1 < 0)))
#define IMCL_LEAST(type) ((type)-1 < 0 ? -(long)IMCL_MOST(type) - 1 : 0)

// IMCL_ROUND is IMCL_CONVERT from a float or a double to an integer. PoCL's own conversions, and
// its rint(), are long functions, where these processors have an instruction.
#if defined __SSE4_1__ || defined __aarch64__
#define IMCL_RINT(value)                                                                           \
    __builtin_choose_expr(sizeof(value) == sizeof(float), __builtin_rintf(value),                  \
                          __builtin_rint(value))
#define IMCL_BELOW_MOST(type, value)                                                               \
    IMCL_AT_LEAST((value) < IMCL_MOST(type) ? (value) : 0, IMCL_LEAST(type))
#define IMCL_ROUND(type, value)                                                                    \
    (type)((type)IMCL_RINT(IMCL_BELOW_MOST(type, value)) +                                         \
           ((value) >= IMCL_MOST(type)) * (type)IMCL_MOST(type))
#else
#define IMCL_ROUND(type, value) IMCL_CONVERT(type, value)
#endif

// The same from a float to any type, and faster still for those of up to 16 bits.
#define IMCL_FROM_FLOAT(type, value)                                                               \
    ((type)0.5f != 0    ? (type)(value)                                                            \
     : sizeof(type) > 2 ? IMCL_ROUND(type, value)                                                  \
                        : (type)(as_uint(IMCL_NARROWED(type, value)) &                             \
                                 -(uint)((type)-1 > 0 || (value) == (value))))
#define IMCL_NARROWED(type, values)                                                                \
    IMCL_ROUND_INTO_BITS(values, (float)IMCL_LEAST(type), (float)IMCL_MOST(type))

#endif
