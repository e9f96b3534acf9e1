#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for madvise
#include "runtime/host_memory.h"

#include <stdlib.h>

#ifdef __linux__
#include <sys/mman.h>

// From this size malloc always maps new pages, and faulting them in outlasts the download.
enum { LARGE_BYTES = 32 << 20, HUGE_PAGE_BYTES = 2 << 20 };

void *imcl_allocate_result(size_t bytes) {
    if (bytes < LARGE_BYTES)
        return malloc(bytes);
    void *memory = NULL;
    if (posix_memalign(&memory, HUGE_PAGE_BYTES, bytes) != 0)
        return NULL;
    madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}
#else
void *imcl_allocate_result(size_t bytes) {
    return malloc(bytes);
}
#endif
