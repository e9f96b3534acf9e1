// The tools' functions return false after printing one line that names the cause.
#ifndef TOOLS_COMMON_REPORT_H
#define TOOLS_COMMON_REPORT_H

#include "imcl/status.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { EXIT_USAGE = 2 };

extern const char *program_name;

void report(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define FAIL(...) (report(__VA_ARGS__), false)

// Until it is called with NULL, this thread's lines are added to `text` instead of being printed.
enum { HELD_BYTES = 8192 };
void report_hold(char text[HELD_BYTES]);

static inline bool succeeded(imcl_status status) {
    return status == IMCL_OK || FAIL("%s", imcl_last_error());
}

// The exit code, which also tells whether all of the standard output was written.
int exit_code(bool is_success);

#endif
