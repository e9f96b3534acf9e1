// Telling the compiler what is constant.
#ifndef IMCL_COMMON_LOOPS_CL
#define IMCL_COMMON_LOOPS_CL

#include "imcl/common/image.cl"

#define UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)

// A kernel that runs in groups of GROUP items.
#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void

#endif
