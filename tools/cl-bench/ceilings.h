// What the device can do at best.
#ifndef TOOLS_CL_BENCH_CEILINGS_H
#define TOOLS_CL_BENCH_CEILINGS_H

#include "imcl/context.h"

typedef struct ceiling {
    const char *name, *unit, *method;
    bool (*measure)(imcl_context *context, double *rate);
} ceiling;

// The first is the copy rate, in GB/s read plus written, which sets the cases' memory floors.
enum { CEILING_COUNT = 6 };
extern const ceiling ceilings[CEILING_COUNT];

// CLBlast keeps OpenCL contexts alive until this is called.
void ceilings_release(void);

#endif
