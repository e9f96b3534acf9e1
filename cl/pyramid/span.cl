// A span is SPAN neighbours in a row: 4, 8 or 16. A half span is what it becomes one level up.
#ifndef IMCL_PYRAMID_SPAN_CL
#define IMCL_PYRAMID_SPAN_CL

#include "imcl/common/loops.cl"

#if SPAN == 4
#define HALF_SPAN 2
#elif SPAN == 8
#define HALF_SPAN 4
#else
#define HALF_SPAN 8
#endif

#define SPAN_OF(name) IMCL_JOIN(name, SPAN)
#define HALF_OF(name) IMCL_JOIN(name, HALF_SPAN)
typedef SPAN_OF(float) span;
typedef HALF_OF(float) half_span;

// Each value's left or right neighbour, with `outside` coming in at the end.
#define LEFT_OF(count, values, outside) IMCL_JOIN(LEFT_OF_, count)(values, outside)
#define LEFT_OF_2(v, outside) (float2)(outside, v.s0)
#define LEFT_OF_4(v, outside) (float4)(outside, v.s012)
#define LEFT_OF_8(v, outside) (float8)(outside, v.s0123, v.s456)
#define LEFT_OF_16(v, outside) (float16)(outside, v.lo, v.s89ab, v.scde)
#define RIGHT_OF(count, values, outside) IMCL_JOIN(RIGHT_OF_, count)(values, outside)
#define RIGHT_OF_2(v, outside) (float2)(v.s1, outside)
#define RIGHT_OF_4(v, outside) (float4)(v.s123, outside)
#define RIGHT_OF_8(v, outside) (float8)(v.s123, v.hi, outside)
#define RIGHT_OF_16(v, outside) (float16)(v.s123, v.s4567, v.hi, outside)
#define LAST_OF(count, values) IMCL_JOIN(LAST_OF_, count)(values)
#define LAST_OF_2(v) v.s1
#define LAST_OF_4(v) v.s3
#define LAST_OF_8(v) v.s7

// The list f(0), f(1) and so on.
#define EACH(count, f) IMCL_JOIN(EACH_, count)(f)
#define EACH_2(f) f(0), f(1)
#define EACH_4(f) EACH_2(f), f(2), f(3)
#define EACH_8(f) EACH_4(f), f(4), f(5), f(6), f(7)
#define EACH_16(f) EACH_8(f), f(8), f(9), f(10), f(11), f(12), f(13), f(14), f(15)
#define SPAN_PLACES ((SPAN_OF(int))(EACH(SPAN, )))

#endif
