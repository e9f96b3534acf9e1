// Filtering along one axis: see cl/gaussian/pass.cl.
#ifndef IMCL_OPS_GAUSSIAN_PASS_H
#define IMCL_OPS_GAUSSIAN_PASS_H

#include "imcl/gaussian.h"
#include "runtime/sweep.h"

typedef enum imcl_gaussian_join {
    IMCL_JOIN_NONE,
    IMCL_JOIN_ADD,
    IMCL_JOIN_HYPOT
} imcl_gaussian_join;

// The output may be the very image that the input or `partial` is, but may not overlap otherwise.
typedef struct imcl_gaussian_pass {
    imcl_image *input, *output;
    int axis, order;
    imcl_gaussian_join join; // how each result joins the f32 in `partial`
    imcl_image *partial;
    bool is_magnitude; // results lose their sign
} imcl_gaussian_pass;

// What the passes of one call share.
typedef struct imcl_gaussian_setup {
    imcl_layout grid; // the input's, whose spacing counts
    imcl_gaussian_params params;
    cl_mem mailbox;   // to tell of a sample that is not finite; or NULL
    bool is_in_slabs; // each step is a sweep of its own
} imcl_gaussian_setup;

// Runs `sweep` in slabs or in one piece, as the setup says.
imcl_status imcl_gaussian_step(const imcl_gaussian_setup *setup, imcl_sweep *sweep);

imcl_status imcl_gaussian_launch(const imcl_gaussian_setup *setup, const imcl_gaussian_pass *pass);

#endif
