// Code written once for SIMD values at a time: 1 on a GPU, whose items are its lanes already, and
// 4, 8 or 16 on a CPU. WIDE(int) is then int or int16, and WIDE(convert_int) goes with it.
#ifndef IMCL_COMMON_SIMD_CL
#define IMCL_COMMON_SIMD_CL

#include "imcl/common/image.cl"

// WIDE_LOAD and WIDE_STORE are for private memory.
#if SIMD == 1
#define WIDE(name) name
#define WIDE_LOAD(pointer) (*(pointer))
#define WIDE_STORE(value, pointer) (*(pointer) = (value))
#define WIDE_ALL(truths) (truths)
#else
#define WIDE(name) IMCL_JOIN(name, SIMD)
#define WIDE_LOAD(pointer) WIDE(vload)(0, pointer)
#define WIDE_STORE(value, pointer) WIDE(vstore)(value, 0, pointer)
#define WIDE_ALL(truths) WIDE(are_all_)(truths)

// PoCL's all() has a branch for each value.
IMCL_INLINE bool are_all_4(int4 truths) {
    return (as_long2(truths).x & as_long2(truths).y) == -1;
}

IMCL_INLINE bool are_all_8(int8 truths) {
    return are_all_4(truths.lo & truths.hi);
}

IMCL_INLINE bool are_all_16(int16 truths) {
    return are_all_8(truths.lo & truths.hi);
}
#endif

// 0, 1, 2 and so on, in a wide type.
#define WIDE_COUNT(type) ((type)(IMCL_JOIN(WIDE_COUNT_, SIMD)))
#define WIDE_COUNT_1 0
#define WIDE_COUNT_4 0, 1, 2, 3
#define WIDE_COUNT_8 WIDE_COUNT_4, 4, 5, 6, 7
#define WIDE_COUNT_16 WIDE_COUNT_8, 8, 9, 10, 11, 12, 13, 14, 15

#endif
