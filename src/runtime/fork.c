#include "runtime/fork.h"
#include "runtime/error.h"

// Set only while the child still has one thread.
static bool is_forked;

#ifndef _WIN32
static void mark_child(void) {
    is_forked = true;
}

static void watch_for_fork(void) {
    pthread_atfork(NULL, NULL, mark_child);
}
#endif

imcl_status imcl_start_using_opencl(void) {
#ifndef _WIN32
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_fork);
#endif
    return imcl_check_not_forked();
}

bool imcl_is_forked(void) {
    return is_forked;
}

imcl_status imcl_check_not_forked(void) {
    if (!is_forked)
        return IMCL_OK;
    return IMCL_FAIL(IMCL_ERROR_FORKED,
                     "this process was forked after its parent had started OpenCL, which does not "
                     "survive that; fork before the first use of imcl, or exec a new program");
}

void imcl_lock(pthread_mutex_t *lock) {
    if (!is_forked)
        pthread_mutex_lock(lock);
}

void imcl_unlock(pthread_mutex_t *lock) {
    if (!is_forked)
        pthread_mutex_unlock(lock);
}
