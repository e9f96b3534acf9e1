// The table of a label image's regions, on the device: see cl/regions/table.cl.
#ifndef IMCL_OPS_REGIONS_TABLE_H
#define IMCL_OPS_REGIONS_TABLE_H

#include "imcl/kernel.h"
#include "ops/regions/fields.h"
#include "runtime/image.h"

// Its buffers last until the open call ends.
typedef struct imcl_region_table {
    imcl_context *context;
    imcl_fields fields;
    imcl_defines defines; // that every file of cl/regions/ needs
    int64_t patches;      // one for each group of a kernel that reads the images
    uint32_t patch_bits;  // see cl/regions/block.cl
    cl_mem words;
    uint32_t capacity;
    cl_mem order;   // the slots in use, by rising label
    uint32_t count; // 1 while a call only prepares, so that all that follows is built
} imcl_region_table;

// The checks that every reader of labels shares.
imcl_status imcl_check_labels(const char *operation, const imcl_image *labels);

// `values` may be NULL. It waits for the count.
imcl_status imcl_region_table_fill(const char *operation, imcl_image *labels, imcl_image *values,
                                   unsigned measures, imcl_region_table *table);

#endif
