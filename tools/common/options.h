// Command lines, described by one table that gives both the parser and the help.
#ifndef TOOLS_COMMON_OPTIONS_H
#define TOOLS_COMMON_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct cli_option {
    const char *name;       // without the dashes; NULL ends the table
    char letter;            // or 0
    const char *value_name; // NULL for a switch
    const char *help;
    const char **value; // gets the value, or "" for a switch
} cli_option;

#define DEVICE_OPTION(value)                                                                       \
    { "device", 0, "DEVICE", "an index, a kind (gpu, cpu) or part of a name", value }

// Reads the options, and --help and --version, which print and exit. `usage` opens the help.
// It exits on a bad option. The other arguments are moved to the end of argv; it returns their
// start.
int parse_options(int argc, char **argv, const char *usage, const cli_option *options);

// Reads 1 to `most` finite numbers, apart by `separator`. It returns their count, or 0.
int parse_numbers(const char *text, char separator, double *numbers, int most);
// Reads a whole number from `least` up, or fails and names the option. Without `text` it leaves the
// count as it is.
bool parse_count(const char *option, const char *text, double least, uint64_t *count);

#endif
