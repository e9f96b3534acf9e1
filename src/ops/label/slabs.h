#ifndef IMCL_OPS_LABEL_SLABS_H
#define IMCL_OPS_LABEL_SLABS_H

#include "imcl/label.h"
#include "runtime/slabs.h"

typedef struct imcl_labelling {
    imcl_label_params params;
    uint64_t *count; // or NULL
} imcl_labelling;

imcl_status imcl_label_in_slabs(void *labelling, const imcl_operands *images);

#endif
