// Many inputs in one run, each with outputs that are named after it.
#ifndef TOOLS_IMCL_BATCH_H
#define TOOLS_IMCL_BATCH_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct batch {
    size_t count;
    char **paths;
} batch;

// A folder stands for the images in it, in the order of their names, but not those in its folders.
bool batch_list(int count, char **names, batch *inputs);

// Puts the input's name, without its folder and ending, for each {} of the pattern.
bool batch_name_output(const char *pattern, const char *input, char name[PATH_MAX]);
// Fails if two inputs would get the same output, or one would replace an input. NULL passes.
bool batch_check_outputs(const batch *inputs, const char *option, const char *pattern);

void batch_release(batch *inputs);

#endif
