#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for madvise
#include "common/report.h"
#include "common/progress.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

const char *program_name = "imcl";

static _Thread_local char *held;

void report_hold(char text[HELD_BYTES]) {
    held = text;
}

void report(const char *format, ...) {
    char line[HELD_BYTES];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    // A file's own text may be quoted.
    for (char *letter = line; *letter; letter++)
        if (iscntrl((unsigned char)*letter))
            *letter = ' ';
    progress_clear();
    if (held)
        snprintf(held + strlen(held), HELD_BYTES - strlen(held), "%s: %.4000s\n", program_name,
                 line);
    else
        fprintf(stderr, "%s: %s\n", program_name, line);
}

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

int exit_code(bool is_success) {
    progress_clear();
    if (fflush(stdout) != 0 || ferror(stdout))
        is_success = FAIL("standard output: %s", strerror(errno));
    return is_success ? EXIT_SUCCESS : EXIT_FAILURE;
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
