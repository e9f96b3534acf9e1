// Looks up an image of POINT points, in the table or in its cells, into OUTPUT values.
#ifndef IMCL_TABLE_LOOKUP_CL
#define IMCL_TABLE_LOOKUP_CL

#include "imcl/table/batch.cl"
#include "imcl/table/cells.cl"

// Every kernel starts with these. It does `count` points, from `first` on.
#define LOOKUP                                                                                     \
    IMCL_TABLE(table), const global float4 *cells, IMCL_IMAGE(points), IMCL_IMAGE(output),         \
        long first, long count
#define OPEN_LOOKUP                                                                                \
    ((lookup){IMCL_OPEN_TABLE_OF(table, AXES, CHANNELS), cells, IMCL_OPEN(points),                 \
              IMCL_OPEN(output), first, count})

typedef struct {
    imcl_table table;
    const global float4 *cells;
    imcl_image points, output;
    INDEX first, count;
} lookup;

// Past the last point, it reads that one.
IMCL_INLINE void read_point(const lookup *job, cursor *reader, INDEX index, float point[3]) {
    const global uchar *at = move_to(reader, &job->points, job->first + min(index, job->count - 1));
    UNROLLED (axis, AXES)
        point[axis] = SAMPLE_OF(POINT, &job->points, at, axis);
}

IMCL_INLINE void sample_cell(const lookup *job, imcl_cell cell, float *values) {
    if (HAS_CELLS)
        sample_cells(&job->table.grid, job->cells, &cell, values);
    else
        imcl_sample(&job->table.grid, job->table.nodes, &cell, values);
}

IMCL_INLINE void read_batch(const lookup *job, float points[BATCH][3]) {
    cursor reader = {0};
    FOR_BATCH (nth)
        read_point(job, &reader, batch_pixel(nth), points[nth]);
}

IMCL_INLINE void write_values(const lookup *job, cursor *writer, INDEX index, const float *values) {
    global uchar *at = move_to(writer, &job->output, job->first + index);
    if (index < job->count)
        UNROLLED (c, CHANNELS)
            SAMPLE_OF(OUTPUT, &job->output, at, c) = IMCL_FROM_FLOAT(OUTPUT, values[c]);
}

IMCL_INLINE void write_batch(const lookup *job, float values[BATCH][CHANNELS]) {
    cursor writer = {0};
    FOR_BATCH (nth)
        write_values(job, &writer, batch_pixel(nth), values[nth]);
}

// A cell's first node is kept as its number, as if it lay in the table's first row.
typedef struct {
    int first[BATCH], is_nan[BATCH], steps[3][BATCH];
    float fractions[3][BATCH];
} cell_batch;

IMCL_INLINE void keep_cell(const imcl_grid_view *grid, imcl_cell cell, int nth, cell_batch *kept) {
    kept->first[nth] = imcl_corner(grid, &cell, 0);
    kept->is_nan[nth] = cell.is_nan;
    UNROLLED (axis, AXES) {
        kept->steps[axis][nth] = cell.step[axis];
        kept->fractions[axis][nth] = cell.fraction[axis];
    }
}

IMCL_INLINE imcl_cell kept_cell(const cell_batch *kept, int nth) {
    imcl_cell cell = {{kept->first[nth]}, .is_nan = kept->is_nan[nth]};
    UNROLLED (axis, AXES) {
        cell.step[axis] = kept->steps[axis][nth];
        cell.fraction[axis] = kept->fractions[axis][nth];
    }
    return cell;
}

GROUP_KERNEL look_up_points(LOOKUP) {
    const lookup job = OPEN_LOOKUP;
    float points[BATCH][3], values[BATCH][CHANNELS];
    cell_batch found;
    read_batch(&job, points);
    FOR_BATCH (nth)
        keep_cell(&job.table.grid, imcl_cell_at(&job.table.grid, points[nth]), nth, &found);
    ONE_BY_ONE (nth)
        sample_cell(&job, kept_cell(&found, nth), values[nth]);
    write_batch(&job, values);
}

#endif
