#include "runtime/table_copy.h"
#include "runtime/transfer.h"

#include <stdlib.h>
#include <string.h>

void imcl_table_copy_drop_cells(imcl_table_copy *copy) {
    cl_mem cells = atomic_exchange(&copy->cells, NULL);
    if (cells)
        clReleaseMemObject(cells);
}

void imcl_table_copies_trim(imcl_context *context) {
    for (imcl_table_copy *copy = context->table_copies; copy; copy = copy->next[IMCL_OF_CONTEXT])
        if (!copy->is_in_use)
            imcl_table_copy_drop_cells(copy);
}

// The table and the context may go at the same time, on two threads.
static void unlink_copy(imcl_table_copy **link, imcl_copy_list list) {
    imcl_table_copy *copy = *link;
    *link = copy->next[list];
    if (atomic_exchange(&copy->context, NULL)) {
        clReleaseMemObject(copy->nodes);
        imcl_table_copy_drop_cells(copy);
    }
    if (atomic_fetch_sub(&copy->lists, 1) == 1)
        free(copy);
}

void imcl_table_copies_drop(imcl_table_copy **first, imcl_copy_list list) {
    while (*first)
        unlink_copy(first, list);
}

// It also sweeps out the copies whose other owner has gone.
static void append(imcl_table_copy **link, imcl_copy_list list, imcl_table_copy *copy) {
    while (*link) {
        if ((*link)->context)
            link = &(*link)->next[list];
        else
            unlink_copy(link, list);
    }
    *link = copy;
}

uint64_t imcl_table_copies_bytes(const imcl_context *context, bool with_idle_cells) {
    uint64_t sum = 0;
    for (imcl_table_copy *copy = context->table_copies; copy; copy = copy->next[IMCL_OF_CONTEXT])
        sum += (copy->context ? copy->node_bytes : 0) +
               (copy->cells && (with_idle_cells || copy->is_in_use) ? copy->cell_bytes : 0);
    return sum;
}

static imcl_status add(imcl_context *context, imcl_table *table, imcl_table_copy **added) {
    imcl_grid_view grid = table->grid;
    grid.node_floats += grid.channels == 3;
    const size_t bytes = (size_t)table->nodes * (size_t)grid.node_floats * sizeof(cl_float);
    cl_mem nodes = NULL;
    IMCL_TRY(imcl_context_allocate(context, 0, bytes, &nodes));
    *added = malloc(sizeof **added);
    if (!*added) {
        clReleaseMemObject(nodes);
        return IMCL_FAIL_HOST_MEMORY(sizeof **added);
    }
    **added = (imcl_table_copy){
        .lists = 2, .context = context, .grid = grid, .nodes = nodes, .node_bytes = bytes};
    append(&table->copies, IMCL_OF_TABLE, *added);
    append(&context->table_copies, IMCL_OF_CONTEXT, *added);
    return IMCL_OK;
}

static imcl_status upload(imcl_context *context, const imcl_table *table,
                          const imcl_table_copy *copy) {
    const size_t bytes = copy->node_bytes;
    if (copy->grid.node_floats == copy->grid.channels)
        return imcl_upload(context, table->values, copy->nodes, 0, bytes);
    cl_float4 *padded = calloc((size_t)table->nodes, sizeof *padded);
    if (!padded)
        return IMCL_FAIL_HOST_MEMORY(bytes);
    for (int64_t node = 0; node < table->nodes; node++)
        memcpy(padded[node].s, table->values + 3 * node, 3 * sizeof *table->values);
    const imcl_status status = imcl_upload(context, padded, copy->nodes, 0, bytes);
    free(padded);
    return status;
}

static imcl_status refresh(imcl_context *context, imcl_table *table, imcl_table_copy **found) {
    if (table->is_mapped)
        return IMCL_FAIL(IMCL_ERROR_STATE, "a table is mapped; unmap it to use it on a device");
    *found = table->copies;
    while (*found && (*found)->context != context)
        *found = (*found)->next[IMCL_OF_TABLE];
    if (!*found)
        IMCL_TRY(add(context, table, found));
    imcl_table_copy *copy = *found;
    if (copy->version == table->version || context->prepare_depth)
        return IMCL_OK;
    copy->has_fresh_cells = false;
    copy->lookups = 0;
    IMCL_TRY(upload(context, table, copy));
    copy->version = table->version;
    return IMCL_OK;
}

imcl_status imcl_table_copy_on(imcl_context *context, imcl_table *table, imcl_table_copy **copy) {
    imcl_lock(&table->lock);
    const imcl_status status = refresh(context, table, copy);
    imcl_unlock(&table->lock);
    return status;
}
