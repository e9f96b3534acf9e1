#ifndef IMCL_RUNTIME_TABLE_H
#define IMCL_RUNTIME_TABLE_H

#include "common/sample.cl"
#include "imcl/table.h"
#include "runtime/context.h"

struct imcl_table {
    atomic_int references;
    imcl_table_layout layout;
    imcl_grid_view grid; // of the host's values
    int64_t nodes;
    float *values;

    pthread_mutex_t lock; // guards the rest, and is taken after a context's
    bool is_mapped;
    uint64_t version; // from 1, and one more after each change
    struct imcl_table_copy *copies;
};

void imcl_table_retain(imcl_table *table);

#endif
