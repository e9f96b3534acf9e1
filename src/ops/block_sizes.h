// The block sizes that were chosen for a context, or stored for its device.
#ifndef IMCL_OPS_BLOCK_SIZES_H
#define IMCL_OPS_BLOCK_SIZES_H

#include "ops/tuning.h"

// Call it under the context's lock.
void imcl_apply_block_sizes(const imcl_context *context, imcl_tuning *tuning);

#endif
