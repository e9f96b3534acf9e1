// How one lookup spends memory on speed.
#ifndef IMCL_OPS_TABLE_PLAN_H
#define IMCL_OPS_TABLE_PLAN_H

#include "runtime/table_copy.h"

// The parts of SORTING in cl/table/sorted.cl.
enum { IMCL_SORTED, IMCL_RESULTS, IMCL_SLOTS, IMCL_STARTS, IMCL_SORTING_BUFFERS };

typedef struct imcl_lookup_plan {
    size_t cell_bytes; // 0 to read the table as it is
    bool has_faces;
    int batch;

    // 0 to take the points as they come; else the most to sort at once, as whole tiles.
    int64_t tiles;
    int bins, bin_bits;
    size_t tile_bytes[IMCL_SORTING_BUFFERS];
} imcl_lookup_plan;

imcl_lookup_plan imcl_plan_lookup(const imcl_context *context, const imcl_table *table,
                                  const imcl_table_copy *copy, int64_t points,
                                  uint64_t extra_bytes);

#endif
