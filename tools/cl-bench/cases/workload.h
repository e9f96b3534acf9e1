// The life of one case: its picture, its images on a context, and the judging of its results.
#ifndef TOOLS_CL_BENCH_WORKLOAD_H
#define TOOLS_CL_BENCH_WORKLOAD_H

#include "selection.h"

// Makes the picture. Release the workload even if this fails.
bool workload_draw(const selected_case *chosen, const char *mri_path, workload *work);
void workload_release(workload *work);

// Makes the images, after which the operation can run. Close it even if this fails.
bool workload_open(workload *work, imcl_context *context);
imcl_status workload_run(workload *work);
// The same for time_calls, which reports a failure.
bool workload_call(void *work);
// What a run must move: each image that it reads or writes, once.
double workload_bytes(workload *work);
// It can then be opened again.
void workload_close(workload *work);

// Fetches the outputs, and fails if a guard has changed.
bool workload_fetch(workload *work);
// These two judge what was fetched. Equal digests mean equal results, bit for bit.
bool workload_is_right(const workload *work);
uint64_t workload_digest(const workload *work);

// Of the images that the operation reads, as they are now.
bool workload_digest_inputs(const workload *work, uint64_t *digest);

#endif
