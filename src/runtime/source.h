#ifndef IMCL_RUNTIME_SOURCE_H
#define IMCL_RUNTIME_SOURCE_H

#include "imcl/status.h"

typedef struct imcl_embedded_file {
    const char *name;
    const unsigned char *text;
} imcl_embedded_file;

// The files of cl/, as "imcl/...", ending in an entry with no name. The build generates this.
extern const imcl_embedded_file imcl_embedded_files[];

// Gives `source` with the embedded files that it includes written in. The caller frees it.
imcl_status imcl_source_expand(const char *source, char **expanded);
// Whether it includes no other files.
bool imcl_source_is_whole(const char *source);

#endif
