// Tables of 1 to 3 axes, looked up by trilinear interpolation in float: on the host, for an image
// of points, or in your own kernel. All three come from one source, cl/common/sample.cl.
//
// - A point's index along an axis is (coordinate - low) * scale, all in float. With whole indices,
//   as at the edges, it gives that node's values, whatever the neighbours hold.
// - Points outside are clamped to the edge. A NaN coordinate gives NaN.
// - A table belongs to no context. Any context that uses it gets a copy, which is never stale.
// - Several threads may read one table at once, but not while one of them changes it.
#ifndef IMCL_TABLE_H
#define IMCL_TABLE_H

#include "imcl/image.h"

typedef struct imcl_table imcl_table;

typedef struct imcl_table_layout {
    int axes;               // 1 to 3
    int channels;           // values per node, 1 to 4
    int64_t size[3];        // nodes along x, y and z: at least 1, and at most 2^30 in all
    double low[3], high[3]; // where the first and the last node lie, in either order
} imcl_table_layout;

// Layouts with one channel, and edges at 0 and 1.
IMCL_API imcl_table_layout imcl_table_layout_1d(int64_t width);
IMCL_API imcl_table_layout imcl_table_layout_2d(int64_t width, int64_t height);
IMCL_API imcl_table_layout imcl_table_layout_3d(int64_t width, int64_t height, int64_t depth);

// Copies `values`, which have the channels fastest and then x. With NULL, the table holds zeros.
IMCL_API imcl_status imcl_table_create(const imcl_table_layout *layout, const float *values,
                                       imcl_table **table);
// Enqueued work that uses the table still completes. NULL is allowed.
IMCL_API void imcl_table_release(imcl_table *table);

IMCL_API const imcl_table_layout *imcl_table_get_layout(const imcl_table *table);

// `index` and `point` have an entry for each axis, and `values` one for each channel.
IMCL_API imcl_status imcl_table_node(const imcl_table *table, const int64_t *index, float *values);
IMCL_API void imcl_table_at(const imcl_table *table, const float *point, float *values);

// Gives the values to change, in the order above. Until the table is unmapped, mapping it again or
// using it on a device is an error. Work that is already enqueued keeps the old values.
IMCL_API imcl_status imcl_table_map(imcl_table *table, float **values);
IMCL_API imcl_status imcl_table_unmap(imcl_table *table);

typedef struct imcl_lookup_params {
    size_t struct_size;
    // The most device memory to spend on speed, and at most an eighth of it: on sorting the points,
    // and on a faster layout, which stays with this table's copy until imcl_context_trim.
    uint64_t extra_bytes;
} imcl_lookup_params;

#define IMCL_LOOKUP_DEFAULTS                                                                       \
    { sizeof(imcl_lookup_params), UINT64_C(1) << 31 }

// points  a channel for each of the table's axes; any type, taken as f32
// output  the same sizes, and the table's channels; any type. It may overlap `points`.
IMCL_API imcl_status imcl_table_lookup(imcl_table *table, imcl_image *points, imcl_image *output,
                                       const imcl_lookup_params *params);

#endif
