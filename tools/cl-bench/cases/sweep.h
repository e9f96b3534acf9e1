// Draws cases that nobody tuned for: odd sizes, other types and layouts, hard pictures, any
// options.
#ifndef TOOLS_CL_BENCH_SWEEP_H
#define TOOLS_CL_BENCH_SWEEP_H

#include "selection.h"

// Each draw comes after the tuned case of its operation, which it is compared with. A seed gives
// the same draws on any machine, but for the sizes that the device limits.
void draw_cases(const imcl_device_info *device, const wishes *wanted, int draws, unsigned seed,
                selection *selected);

#endif
