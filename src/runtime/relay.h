// A bus is only fast from pinned memory. So a large transfer goes through a few pinned slots: while
// the bus carries one, the host's threads fill or empty another.
#ifndef IMCL_RUNTIME_RELAY_H
#define IMCL_RUNTIME_RELAY_H

#include "runtime/runs.h"

// As imcl_transfer.
imcl_status imcl_relay(imcl_context *context, const imcl_runs *runs, imcl_direction direction,
                       cl_mem buffer, size_t offset);

#endif
