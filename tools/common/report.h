// The tools' functions return false after printing one line that names the cause.
#ifndef TOOLS_COMMON_REPORT_H
#define TOOLS_COMMON_REPORT_H

#include "imcl/status.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { EXIT_USAGE = 2 };

extern const char *program_name;

void report(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define FAIL(...) (report(__VA_ARGS__), false)

static inline bool succeeded(imcl_status status) {
    return status == IMCL_OK || FAIL("%s", imcl_last_error());
}

// Like calloc, but it reports a failure.
void *allocate(size_t bytes);

// The exit code, which also tells whether all of the standard output was written.
int exit_code(bool is_success);

double seconds_now(void);

#endif
