#include "common/report.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

const char *program_name = "imcl";

void report(const char *format, ...) {
    va_list values;
    va_start(values, format);
    fprintf(stderr, "%s: ", program_name);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
}

void *allocate(size_t bytes) {
    void *memory = calloc(bytes, 1);
    if (!memory)
        report("out of memory: %zu bytes are needed", bytes);
    return memory;
}

int exit_code(bool is_success) {
    if (fflush(stdout) != 0 || ferror(stdout))
        is_success = FAIL("standard output: %s", strerror(errno));
    return is_success ? EXIT_SUCCESS : EXIT_FAILURE;
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
