// Prefix sums and lists of buffers, for a call that is open.
#ifndef IMCL_OPS_SCAN_H
#define IMCL_OPS_SCAN_H

#include "imcl/layout.h"
#include "runtime/context.h"

// Replaces each of `count` uints by the sum of those before it. `total` gets the sum of all, as its
// first uint, or is NULL.
imcl_status imcl_scan(imcl_context *context, cl_mem numbers, int64_t count, cl_mem total);

// Lists the indices of the elements that are not zero, rising, as uints. With no `indices` it
// only counts them.
imcl_status imcl_list(imcl_context *context, cl_mem elements, imcl_type type, int64_t count,
                      cl_mem indices, cl_mem total);

// Waits for a total. While a call only prepares it is 1, so that every kernel is built.
imcl_status imcl_fetch_total(imcl_context *context, cl_mem total, uint32_t *count);

#endif
