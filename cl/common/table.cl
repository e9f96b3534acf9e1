// Tables in kernels: see imcl/table.h.
//
//     kernel void probe(IMCL_TABLE(field), global float *result) {
//         const imcl_table table = IMCL_OPEN_TABLE(field);
//         *result = imcl_table_at(table, (float3)(0.5f, 0.25f, 0)).x;
//     }
#ifndef IMCL_COMMON_TABLE_CL
#define IMCL_COMMON_TABLE_CL

#include "imcl/common/sample.cl"

typedef struct {
    const global float *nodes;
    imcl_grid_view grid;
} imcl_table;

// Declares the kernel parameters that one imcl_arg_table fills.
#define IMCL_TABLE(name) const global float *name##_nodes, const imcl_grid_view name##_grid
#define IMCL_OPEN_TABLE(name) ((imcl_table){name##_nodes, name##_grid})

// The same, for a kernel that knows the table's axes and channels. Constants make it faster.
#define IMCL_OPEN_TABLE_OF(name, axes, channels)                                                   \
    imcl_table_shaped(IMCL_OPEN_TABLE(name), axes, channels)

IMCL_INLINE imcl_table imcl_table_shaped(imcl_table table, int axes, int channels) {
    table.grid.axes = axes;
    table.grid.channels = channels;
    table.grid.node_floats = channels == 3 ? 4 : channels;
    return table;
}

// Coordinates for axes that the table lacks are not used, and channels that it lacks are 0.
IMCL_INLINE float4 imcl_table_at(imcl_table table, float3 point) {
    const float coordinates[3] = {point.x, point.y, point.z};
    const imcl_cell cell = imcl_cell_at(&table.grid, coordinates);
    float values[4] = {0, 0, 0, 0};
    imcl_sample(&table.grid, table.nodes, &cell, values);
    return vload4(0, values);
}

// The index is clamped to the table.
IMCL_INLINE float4 imcl_table_node(imcl_table table, int3 index) {
    imcl_cell cell;
    float values[4];
    imcl_place(&cell, 0, index.x, 0, table.grid.size[0]);
    imcl_place(&cell, 1, index.y, 0, table.grid.size[1]);
    imcl_place(&cell, 2, index.z, 0, table.grid.size[2]);
    imcl_read_node(&table.grid, table.nodes, imcl_corner(&table.grid, &cell, 0), values);
    return vload4(0, values);
}

#endif
