#ifndef TESTS_SUPPORT_TABLE_H
#define TESTS_SUPPORT_TABLE_H

#include "reference/table.h"
#include "support/images.h"

// From `low` up to `high`.
float random_between(uint64_t *seed, double low, double high);
float *random_floats(size_t count, uint64_t *seed);

typedef struct known_table {
    imcl_table_layout layout;
    float *values; // from 0 to 1
    imcl_table *table;
} known_table;

known_table make_table(imcl_table_layout layout, uint64_t *seed);
// With any number of nodes up to 12, and edges in either order, along each axis.
known_table make_any_table(int axes, int channels, uint64_t *seed);
void release_table(const known_table *made);

// Points in and around the table.
float *random_points(const imcl_table_layout *layout, size_t count, uint64_t *seed);

#endif
