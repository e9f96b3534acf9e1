#ifndef TOOLS_CL_BENCH_CHECK_H
#define TOOLS_CL_BENCH_CHECK_H

#include "cases/selection.h"

// Runs each case once, and prints a report on the device and the results.
bool check_cases(imcl_context *context, const selection *selected);

// For the context's params, so that the report has the compiler's log and any refused group.
imcl_log_fn report_warnings;

#endif
