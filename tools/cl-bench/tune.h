// cl-bench --tune: searches the block sizes one at a time, and stores the fastest that are right.
#ifndef TOOLS_CL_BENCH_TUNE_H
#define TOOLS_CL_BENCH_TUNE_H

#include "cases/selection.h"

// It takes the jobs whose names pass the filter, and leaves the other block sizes as they are.
// It starts from the built-in sizes or, `is_afresh`, from the smallest.
bool tune(imcl_context *context, const wishes *wanted, bool is_afresh);

#endif
