#include "common/report.h"
#include "common/progress.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

int exit_code(bool is_success) {
    progress_clear();
    if (fflush(stdout) != 0 || ferror(stdout))
        is_success = FAIL("standard output: %s", strerror(errno));
    return is_success ? EXIT_SUCCESS : EXIT_FAILURE;
}
