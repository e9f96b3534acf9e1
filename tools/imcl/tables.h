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
    imcl_type label_type;
} statistics_table;

typedef struct contours_table {
    const imcl_contours *contours;
    imcl_type label_type;
} contours_table;

bool put_label(stream *file, int64_t label, imcl_type type);

bool write_statistics(const void *table, stream *file);
bool write_statistics_header(const statistics_table *table, stream *file);
bool write_statistics_rows(const statistics_table *table, stream *file);
bool write_contours(const void *table, stream *file);

#endif
