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
IMCL_INLINE void read_point(const lookup *job, INDEX index, float point[3]) {
    const global uchar *at = pixel_address(&job->points, job->first + min(index, job->count - 1));
    UNROLLED (axis, AXES)
        point[axis] = SAMPLE_OF(POINT, &job->points, at, axis);
}

IMCL_INLINE void write_values(const lookup *job, INDEX index, const float *values) {
    global uchar *at = pixel_address(&job->output, job->first + index);
    if (index < job->count)
        UNROLLED (c, CHANNELS)
            SAMPLE_OF(OUTPUT, &job->output, at, c) = IMCL_FROM_FLOAT(OUTPUT, values[c]);
}

IMCL_INLINE void look_up(const lookup *job, const float point[3], float *values) {
    const imcl_cell cell = imcl_cell_at(&job->table.grid, point);
    if (HAS_CELLS)
        sample_cells(&job->table.grid, job->cells, &cell, values);
    else
        imcl_sample(&job->table.grid, job->table.nodes, &cell, values);
}

IMCL_INLINE void read_batch(const lookup *job, float points[BATCH][3]) {
    UNROLLED (nth, BATCH)
        read_point(job, batch_pixel(nth), points[nth]);
}

IMCL_INLINE void look_up_batch(const lookup *job, float points[BATCH][3]) {
    float values[BATCH][CHANNELS];
    UNROLLED (nth, BATCH)
        look_up(job, points[nth], values[nth]);
    UNROLLED (nth, BATCH)
        write_values(job, batch_pixel(nth), values[nth]);
}

GROUP_KERNEL look_up_points(LOOKUP) {
    const lookup job = OPEN_LOOKUP;
    float points[BATCH][3];
    read_batch(&job, points);
    look_up_batch(&job, points);
}

#endif
