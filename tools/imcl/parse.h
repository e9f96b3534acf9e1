// The values of options. Each names its option if it fails.
#ifndef TOOLS_IMCL_PARSE_H
#define TOOLS_IMCL_PARSE_H

#include "common/options.h"
#include "imcl/layout.h"

// Without `text` it gives EVERY_INDEX.
bool parse_index(const char *option, const char *text, int64_t *index);
// A number from 0 up, for an option that was given.
bool parse_amount(const char *option, const char *text, double *amount);
// It starts as IMCL_FACES, and stays so without `text`.
bool parse_connectivity(const char *text, int *connectivity);
bool parse_type(const char *text, imcl_type *type);
bool parse_spacing(const char *option, const char *text, double spacing[3], int *count);

#endif
