// Telling the compiler what is constant, and what a kernel needs.
#ifndef IMCL_COMMON_LOOPS_CL
#define IMCL_COMMON_LOOPS_CL

#include "imcl/common/image.cl"

#define UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)

// Goes before a loop.
#if IMCL_IS_CPU
#define NO_VECTORS _Pragma("clang loop vectorize(disable)")
#else
#define NO_VECTORS
#endif

// An item that is a group by itself has its own vectors. Unless it is told, Intel's CPU compiler
// takes ten times as long, to vectorise across items.
#if GROUP == 1 || SIMD > 1
#define LANES_HINT __attribute__((vec_type_hint(float16)))
#else
#define LANES_HINT
#endif

// A kernel that runs in groups of GROUP items.
#define GROUP_KERNEL kernel LANES_HINT __attribute__((reqd_work_group_size(GROUP, 1, 1))) void

// Goes before a kernel that would spill. An Intel GPU shares a thread's registers among its lanes,
// and its compiler narrows a thread to 8 by itself, but not from 32 to 16.
#if IMCL_LEAST_LANES == 16
#define ROOMY __attribute__((intel_reqd_sub_group_size(16)))
#else
#define ROOMY
#endif

#endif
