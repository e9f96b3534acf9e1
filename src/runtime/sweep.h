// A sweep takes images through the device slab by slab. It belongs to an operation's `in_slabs`:
// see slabs.h.
#ifndef IMCL_RUNTIME_SWEEP_H
#define IMCL_RUNTIME_SWEEP_H

#include "runtime/image.h"

enum { IMCL_MOST_INPUTS = 3, IMCL_MOST_OUTPUTS = 4 };

// A margin that reaches the ends of any line.
#define IMCL_WHOLE_LINES (INT64_C(1) << 56)

// Images of the same sizes. Any may be NULL, but not all the outputs and the first input.
typedef struct imcl_operands {
    imcl_image *inputs[IMCL_MOST_INPUTS], *outputs[IMCL_MOST_OUTPUTS];
} imcl_operands;

typedef struct imcl_slab {
    imcl_operands parts;        // the outputs cut to the slab, and the inputs with its margins
    int64_t origin[3], size[3]; // of the slab, in the whole images
    int64_t margin[3];          // what the inputs have before it
} imcl_slab;

// Does a job for one slab. It must also run in a call that only measures.
typedef imcl_status imcl_slab_step(void *job, const imcl_slab *slab);

typedef struct imcl_sweep {
    imcl_operands images;
    int64_t before[3], after[3]; // the margins that a slab's results depend on
    imcl_slab_step *step;
    void *job;
    int64_t size[3]; // of a slab, once planned. Slabs follow each other in raster order.
} imcl_sweep;

// Finds slabs that fit, or else fails with IMCL_ERROR_MEMORY.
imcl_status imcl_sweep_plan(imcl_sweep *sweep);
// Plans the sweep if it has no plan, and runs it.
imcl_status imcl_sweep_run(imcl_sweep *sweep);

// The whole images, as one slab.
imcl_slab imcl_one_slab(const imcl_operands *images);
const imcl_image *imcl_first_operand(const imcl_operands *images);

#endif
