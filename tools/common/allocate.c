#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for madvise
#include "common/allocate.h"
#include "common/report.h"

#include <stdlib.h>
#include <sys/mman.h>

void *allocate_quietly(size_t bytes) {
    char *memory = calloc(bytes, 1);
#ifdef MADV_HUGEPAGE
    // Faulting a volume in by small pages takes longer than most operations on it.
    const size_t page = 2 << 20, skipped = -(uintptr_t)memory % page;
    if (memory && bytes >= 4 * page)
        madvise(memory + skipped, (bytes - skipped) / page * page, MADV_HUGEPAGE);
#endif
    return memory;
}

void *allocate(size_t bytes) {
    void *memory = allocate_quietly(bytes);
    if (!memory)
        report("out of memory: %zu bytes are needed", bytes);
    return memory;
}
