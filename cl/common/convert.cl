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

// IMCL_CONVERT for a value that is a float, which a CPU does several times as fast for u8 and u16.
#define IMCL_FROM_FLOAT(type, value)                                                               \
    ((type)0.5f != 0 ? (type)(value)                                                               \
     : sizeof(type) <= 2 && (type)-1 > 0                                                           \
         ? (type)as_uint(IMCL_ROUND_INTO_BITS(value, 0.0f, (float)(type)-1))                       \
         : IMCL_CONVERT(type, value))

#endif
