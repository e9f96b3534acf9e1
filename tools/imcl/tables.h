// Statistics and contours as CSV, for output_write_with.
#ifndef TOOLS_IMCL_TABLES_H
#define TOOLS_IMCL_TABLES_H

#include "imcl/imcl.h"
#include "io/stream.h"
#include "io/values.h"

typedef struct statistics_table {
    const imcl_statistics *statistics;
    int axes;
    const volume *values; // or NULL
    const char *path;     // for a first column; or NULL
} statistics_table;

bool write_statistics(const void *table, stream *file);
bool write_statistics_header(const statistics_table *table, stream *file);
bool write_statistics_rows(const statistics_table *table, stream *file);
bool write_contours(const void *contours, stream *file);

#endif
