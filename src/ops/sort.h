#ifndef IMCL_OPS_SORT_H
#define IMCL_OPS_SORT_H

#include "imcl/layout.h"
#include "runtime/context.h"

enum { IMCL_UNKNOWN_BITS = 0 }; // the sort then finds them, if it needs them

// Sorts `count` uint indices by the integer keys that they point at, and keeps the order of equal
// ones. No key has a bit above the highest of `key_bits`. `*order` may become another buffer, which
// lasts until the open call ends.
imcl_status imcl_sort(imcl_context *context, cl_mem keys, imcl_type type, uint64_t key_bits,
                      uint32_t count, cl_mem *order);

#endif
