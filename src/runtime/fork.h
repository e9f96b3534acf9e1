// A driver's threads do not survive fork, so a child that calls it hangs. In such a child imcl
// takes no lock, since its holder may be gone too, and leaves what it inherited to the process's
// end.
#ifndef IMCL_RUNTIME_FORK_H
#define IMCL_RUNTIME_FORK_H

#include "imcl/status.h"

#include <pthread.h>

// Goes before each way to a first OpenCL call. It fails in a forked child.
imcl_status imcl_start_using_opencl(void);

bool imcl_is_forked(void);
imcl_status imcl_check_not_forked(void);

void imcl_lock(pthread_mutex_t *lock);
void imcl_unlock(pthread_mutex_t *lock);

#endif
