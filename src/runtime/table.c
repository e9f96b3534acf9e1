// Tables on the host.
#include "runtime/table.h"
#include "runtime/table_copy.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NODES = 1 << 30 };

imcl_table_layout imcl_table_layout_3d(int64_t width, int64_t height, int64_t depth) {
    return (imcl_table_layout){3, 1, {width, height, depth}, {0, 0, 0}, {1, 1, 1}};
}

imcl_table_layout imcl_table_layout_2d(int64_t width, int64_t height) {
    imcl_table_layout layout = imcl_table_layout_3d(width, height, 1);
    layout.axes = 2;
    return layout;
}

imcl_table_layout imcl_table_layout_1d(int64_t width) {
    imcl_table_layout layout = imcl_table_layout_3d(width, 1, 1);
    layout.axes = 1;
    return layout;
}

static imcl_status describe_axis(const imcl_table_layout *layout, int axis, imcl_grid_view *grid) {
    const double low = layout->low[axis], high = layout->high[axis];
    const double last = (double)layout->size[axis] - 1;
    if (!(fabs(low) <= FLT_MAX / 2 && fabs(high) <= FLT_MAX / 2))
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT,
                         "table: the edges along %c are %g and %g; they must be finite in f32",
                         "xyz"[axis], low, high);
    const float length = (float)high - (float)low;
    const double scale = last > 0 && length != 0 ? last / length : 1;
    if (last > 0 && (length == 0 || fabs(scale) > 0x1p100 || fabs(scale) < FLT_MIN))
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT,
                         "table: the edges along %c are %.9g and %.9g, which are too %s for f32",
                         "xyz"[axis], low, high, fabs(scale) < 1 ? "far apart" : "close");
    grid->size[axis] = (int)layout->size[axis];
    grid->low[axis] = (float)low;
    grid->scale[axis] = (float)scale;
    // The high edge must reach the last node. The clamp takes care of overshooting.
    while (last > 0 && (double)(float)(length * grid->scale[axis]) < last)
        grid->scale[axis] = nextafterf(grid->scale[axis], 2 * grid->scale[axis]);
    return IMCL_OK;
}

static imcl_status describe(const imcl_table_layout *layout, imcl_table *table) {
    if (layout->axes < 1 || layout->axes > 3 || layout->channels < 1 || layout->channels > 4)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT,
                         "table: it has %d axes and %d channels; 1 to 3 and 1 to 4 are possible",
                         layout->axes, layout->channels);
    table->layout = *layout;
    table->grid =
        (imcl_grid_view){layout->axes, layout->channels, layout->channels, {1, 1, 1}, {0}, {0}};
    table->nodes = 1;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t size = table->layout.size[axis] =
            axis < layout->axes ? layout->size[axis] : 1;
        if (size < 1)
            return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "table: it has %" PRId64 " nodes along %c", size,
                             "xyz"[axis]);
        if (size > MAX_NODES / table->nodes)
            return IMCL_FAIL(IMCL_ERROR_LIMIT, "table: it has more than the limit of 2^30 nodes");
        table->nodes *= size;
        if (axis < layout->axes)
            IMCL_TRY(describe_axis(layout, axis, &table->grid));
    }
    return IMCL_OK;
}

imcl_status imcl_table_create(const imcl_table_layout *layout, const float *values,
                              imcl_table **table) {
    IMCL_REQUIRE("table", table);
    *table = NULL;
    IMCL_REQUIRE("table", layout);
    imcl_table described = {.references = 1, .version = 1};
    IMCL_TRY(describe(layout, &described));
    const size_t node_bytes = (size_t)layout->channels * sizeof(float);
    imcl_table *made = malloc(sizeof *made);
    described.values = calloc((size_t)described.nodes, node_bytes);
    if (made)
        memcpy(made, &described, sizeof described);
    if (!made || !described.values || pthread_mutex_init(&made->lock, NULL) != 0) {
        free(described.values);
        free(made);
        return IMCL_FAIL_HOST_MEMORY(sizeof *made + (size_t)described.nodes * node_bytes);
    }
    if (values)
        memcpy(made->values, values, (size_t)made->nodes * node_bytes);
    *table = made;
    return IMCL_OK;
}

void imcl_table_retain(imcl_table *table) {
    atomic_fetch_add(&table->references, 1);
}

void imcl_table_release(imcl_table *table) {
    if (!table || atomic_fetch_sub(&table->references, 1) > 1)
        return;
    if (!imcl_is_forked())
        imcl_table_copies_drop(&table->copies, IMCL_OF_TABLE);
    pthread_mutex_destroy(&table->lock);
    free(table->values);
    free(table);
}

const imcl_table_layout *imcl_table_get_layout(const imcl_table *table) {
    return &table->layout;
}

imcl_status imcl_table_node(const imcl_table *table, const int64_t *index, float *values) {
    IMCL_REQUIRE("table", table);
    IMCL_REQUIRE("table", index);
    IMCL_REQUIRE("table", values);
    const imcl_table_layout *layout = &table->layout;
    int64_t node = 0;
    for (int axis = layout->axes - 1; axis >= 0; axis--) {
        if (index[axis] < 0 || index[axis] >= layout->size[axis])
            return IMCL_FAIL(IMCL_ERROR_ARGUMENT,
                             "table: the index along %c is %" PRId64 "; there are %" PRId64
                             " nodes",
                             "xyz"[axis], index[axis], layout -> size[axis]);
        node = node * layout->size[axis] + index[axis];
    }
    memcpy(values, table->values + node * layout->channels,
           (size_t)layout->channels * sizeof *values);
    return IMCL_OK;
}

void imcl_table_at(const imcl_table *table, const float *point, float *values) {
    const imcl_cell cell = imcl_cell_at(&table->grid, point);
    imcl_sample(&table->grid, table->values, &cell, values);
}

static imcl_status set_mapped(imcl_table *table, bool is_mapped) {
    IMCL_REQUIRE("table", table);
    imcl_lock(&table->lock);
    const bool changes = table->is_mapped != is_mapped;
    table->is_mapped = is_mapped;
    table->version += changes;
    imcl_unlock(&table->lock);
    return changes ? IMCL_OK
                   : IMCL_FAIL(IMCL_ERROR_STATE, "table: it is %s",
                               is_mapped ? "already mapped" : "not mapped");
}

imcl_status imcl_table_map(imcl_table *table, float **values) {
    IMCL_REQUIRE("table", values);
    IMCL_TRY(set_mapped(table, true));
    *values = table->values;
    return IMCL_OK;
}

imcl_status imcl_table_unmap(imcl_table *table) {
    return set_mapped(table, false);
}
