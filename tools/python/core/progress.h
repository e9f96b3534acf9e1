// The progress callback of every context.
#ifndef TOOLS_PYTHON_PROGRESS_H
#define TOOLS_PYTHON_PROGRESS_H

#include "core.h"

// Runs the signal handlers and imcl._progress.report. An exception cancels the operation, and stays
// set for its caller.
bool report_progress(void *user, const char *operation, double done);

// Whether this thread is inside it.
bool is_reporting_progress(void);

#endif
