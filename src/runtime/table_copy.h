// A table's copy on one context. It lasts until either of them goes, and keeps neither alive.
#ifndef IMCL_RUNTIME_TABLE_COPY_H
#define IMCL_RUNTIME_TABLE_COPY_H

#include "runtime/table.h"

typedef enum imcl_copy_list { IMCL_OF_TABLE, IMCL_OF_CONTEXT } imcl_copy_list;

typedef struct imcl_table_copy {
    struct imcl_table_copy *next[2]; // in each list
    atomic_int lists;                // that still hold it
    imcl_context *_Atomic context;   // NULL once its buffers are released

    // The context's lock guards the rest.
    imcl_grid_view grid; // with three channels padded to four
    cl_mem nodes;
    size_t node_bytes;
    uint64_t version;

    // The operations' own: a faster layout, and the lookups since the values last changed.
    _Atomic(cl_mem) cells;
    size_t cell_bytes;
    bool has_fresh_cells, is_in_use; // the second keeps a trim from taking the cells
    uint64_t lookups;
} imcl_table_copy;

// Gives the copy, and uploads the values if they have changed. The context is locked.
imcl_status imcl_table_copy_on(imcl_context *context, imcl_table *table, imcl_table_copy **copy);

void imcl_table_copy_drop_cells(imcl_table_copy *copy);
// Drops the cells of those that are not in use.
void imcl_table_copies_trim(imcl_context *context);

// The device memory of a context's copies, with or without the cells that a trim would drop.
uint64_t imcl_table_copies_bytes(const imcl_context *context, bool with_idle_cells);

// Empties the list of a table or a context that is going.
void imcl_table_copies_drop(imcl_table_copy **first, imcl_copy_list list);

#endif
