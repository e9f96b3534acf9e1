// Runs the Gaussian on made-up images, and checks every sample against the reference.
#ifndef TESTS_SUPPORT_GAUSSIAN_H
#define TESTS_SUPPORT_GAUSSIAN_H

#include "reference/gaussian.h"
#include "support/support.h"

// From -1 to 1. The lines along `axis` take turns to be noise, steps, waves about as long as
// `sigma`, and lone values at their ends. The caller frees them.
float *draw_signals(const imcl_layout *grid, int axis, double sigma);

imcl_status run_gaussian(gaussian_kind kind, imcl_image *input, imcl_image *output,
                         const imcl_gaussian_params *params);

// The caller frees it.
double *wanted_gaussian(const imcl_layout *grid, gaussian_kind kind,
                        const imcl_gaussian_params *params, const float *input);

// Fails unless each of `got`, which has the layout's type, is within `tolerance` of `wanted`.
void assert_samples_near(const imcl_layout *layout, const void *got, const double *wanted,
                         double tolerance);

// `grid` is packed f32, and the signals run along `axis`.
void check_gaussian(imcl_context *context, imcl_layout grid, int axis, gaussian_kind kind,
                    const imcl_gaussian_params *params);
// Filters along that axis alone.
void check_gaussian_axis(imcl_context *context, imcl_layout grid, int axis, double sigma,
                         int order);

#endif
