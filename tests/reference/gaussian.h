// Deriche's filter in double, on packed arrays with interleaved channels.
#ifndef REFERENCE_GAUSSIAN_H
#define REFERENCE_GAUSSIAN_H

#include "imcl/gaussian.h"

typedef enum gaussian_kind { GAUSSIAN_PLAIN, GAUSSIAN_MAGNITUDE, GAUSSIAN_LAPLACIAN } gaussian_kind;

// The two-sided kernel per sample at `n`, straight from its definition, for s of 0.3 or more.
// `kernel` gets the values from -reach to reach, which must be at least 30 s.
void reference_gaussian_kernel(double s, int order, int64_t reach, double *kernel);

// Filters `samples` in place. False if memory ran out.
bool reference_gaussian(const imcl_layout *grid, gaussian_kind kind,
                        const imcl_gaussian_params *params, double *samples);

// The error that the library promises to stay within, for inputs of magnitude 1.
double reference_gaussian_tolerance(const imcl_layout *grid, gaussian_kind kind,
                                    const imcl_gaussian_params *params);

#endif
