#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for madvise
#include "runtime/host_memory.h"

#include <stdlib.h>

#ifdef __linux__
#include <sys/mman.h>

// From this size malloc always maps new pages, and faulting them in outlasts the work on them.
enum { LARGE_BYTES = 32 << 20, HUGE_PAGE_BYTES = 2 << 20 };

void *imcl_allocate_huge(size_t bytes) {
    void *memory = NULL;
    if (bytes < LARGE_BYTES || posix_memalign(&memory, HUGE_PAGE_BYTES, bytes) != 0)
        return NULL;
    madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}
#else
void *imcl_allocate_huge(size_t bytes) {
    (void)bytes;
    return NULL;
}
#endif

void *imcl_allocate_result(size_t bytes) {
    void *memory = imcl_allocate_huge(bytes);
    return memory ? memory : malloc(bytes);
}
