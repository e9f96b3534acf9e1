// The faster layout: each node's cell, with a channel's corners side by side. A lookup then reads
// one piece of memory instead of up to four. The table has AXES axes and CHANNELS channels.
//
// With HAS_FACES, a node has only its cell's face across x, and the next node has the other face.
// That takes half the memory, and half a piece more to read.
#ifndef IMCL_TABLE_CELLS_CL
#define IMCL_TABLE_CELLS_CL

#include "imcl/common/loops.cl"
#include "imcl/common/place.cl"
#include "imcl/common/table.cl"

enum { CELL_QUADS = (1 << AXES >> HAS_FACES) / 4 };

// An item writes four corners.
kernel void gather_cells(IMCL_TABLE(table), global float4 *cells, uint quads) {
    const imcl_table source = IMCL_OPEN_TABLE_OF(table, AXES, CHANNELS);
    const uint quad = get_global_id(0), part = quad / max(CELL_QUADS, 1);
    if (quad >= quads)
        return;
    const uint3 at = place_in(part / CHANNELS, source.grid.size[0], source.grid.size[1]);
    imcl_cell cell;
    imcl_place(&cell, 0, at.x, 0.5f, source.grid.size[0]);
    imcl_place(&cell, 1, at.y, 0.5f, source.grid.size[1]);
    imcl_place(&cell, 2, at.z, 0.5f, source.grid.size[2]);
    float corners[4];
    UNROLLED (k, 4) {
        const ulong node =
            imcl_corner(&source.grid, &cell, (4 * (quad - part * CELL_QUADS) + k) << HAS_FACES);
        corners[k] = source.nodes[node * source.grid.node_floats + part % CHANNELS];
    }
    cells[quad] = vload4(0, corners);
}

IMCL_INLINE void sample_cells(const imcl_grid_view *grid, const global float4 *cells,
                              const imcl_cell *cell, float *values) {
    cells += imcl_corner(grid, cell, 0) * (CHANNELS * CELL_QUADS);
    UNROLLED (c, CHANNELS) {
        float corners[8];
        if (HAS_FACES) {
            float8 both;
            both.even = cells[c];
            both.odd = cells[cell->step[0] * CHANNELS + c];
            vstore8(both, 0, corners);
        } else {
            UNROLLED (quad, CELL_QUADS)
                vstore4(cells[c * CELL_QUADS + quad], quad, corners);
        }
        values[c] = imcl_interpolate(cell, AXES, corners);
    }
}

#endif
