// Gives an operation its images in other layouts than the packed ones that a case makes and judges.
#ifndef TOOLS_CL_BENCH_DISGUISE_H
#define TOOLS_CL_BENCH_DISGUISE_H

#include "imcl/imcl.h"

typedef enum view_kind {
    VIEW_PACKED,
    VIEW_CROPPED,    // from a larger image, at an odd offset
    VIEW_FLIPPED,    // along x and y
    VIEW_TRANSPOSED, // x is the slowest axis, apart from the channels
    VIEW_ALTERNATE,  // every other pixel along x
    VIEW_KINDS
} view_kind;

// All zeros change nothing.
typedef struct disguise {
    view_kind view;   // of the inputs
    bool has_outputs; // and of the outputs too
    bool has_type;
    imcl_type type; // of the first input
} disguise;

// Appends words such as "+u16-in+cropped".
void disguise_name(const disguise *worn, char *name, size_t size);

// A new image with the sizes and values of `packed`.
imcl_status disguise_image(imcl_image *packed, imcl_type type, view_kind view, imcl_image **image);

// What must cross memory to reach its pixels, which includes small gaps.
double bytes_to_reach(const imcl_image *image);

#endif
