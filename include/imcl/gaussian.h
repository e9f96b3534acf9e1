// The recursive Gaussian and its derivatives: Deriche's fourth-order filter, as in ITK.
//
// These hold for all four calls:
// - `input` and `output` have any types and the same sizes and channels, and may overlap. Each
//   channel is filtered by itself, in float. Integer outputs round and saturate.
// - Each line's end values continue for ever.
// - The time does not depend much on sigma, which may be anything from 0 to infinity.
// - Limits: 2^35 samples, 2e9 along an axis, and 4e9 lines along one.
#ifndef IMCL_GAUSSIAN_H
#define IMCL_GAUSSIAN_H

#include "imcl/image.h"

typedef struct imcl_gaussian_params {
    size_t struct_size;
    double sigma[3];     // along x, y and z, in the units of the input's spacing; 0 skips an axis
    int order[3];        // of the derivative along each: 0, 1 or 2. Only for imcl_gaussian.
    bool per_sample;     // derivatives are per sample, as ITK's, instead of per unit of spacing
    bool across_scale;   // derivatives are multiplied by sigma to their order
    bool fill_only;      // only for imcl_gaussian_masked: the samples that count stay as they are
    double least_weight; // the same: see there
} imcl_gaussian_params;

// The defaults, with one sigma for every axis.
#define IMCL_GAUSSIAN_SIGMA(sigma)                                                                 \
    { sizeof(imcl_gaussian_params), {sigma, sigma, sigma}, {0, 0, 0}, false, false, false, 0.01 }
#define IMCL_GAUSSIAN_DEFAULTS IMCL_GAUSSIAN_SIGMA(1)

// Smooths, or takes a derivative, which needs a signed output.
//
// With s = sigma / spacing from 0.3 to 1000, and orders that add up to at most 2, the error of a
// result per sample is at most 1e-5 times the input's largest magnitude, over max(s, 1) to the
// order. Under 0.3 a derivative is the central difference, or 1 -2 1.
//
// A NaN or an infinity that is filtered makes the output worthless. The next call that waits for
// results then fails with IMCL_ERROR_NOT_FINITE. A wrapped host output is such a result. If it is
// also the input, it is left as it was.
IMCL_API imcl_status imcl_gaussian(imcl_image *input, imcl_image *output,
                                   const imcl_gaussian_params *params);

// The root of the summed squares of the first derivatives, and the sum of the second ones, along
// the axes whose sigma is not 0. The Laplacian needs a signed output. NaN is an error, as above.
IMCL_API imcl_status imcl_gradient_magnitude(imcl_image *input, imcl_image *output,
                                             const imcl_gaussian_params *params);
IMCL_API imcl_status imcl_laplacian(imcl_image *input, imcl_image *output,
                                    const imcl_gaussian_params *params);

// Smooths with only the samples that count: those that are finite, and not zero in `mask`. The
// result is their smoothed values over their smoothed weights of 1.
//
// mask  one channel of any type and the same sizes, or NULL
//
// A sample that does not count is filled in where the smoothed weight is above `least_weight`, by
// default up to about 2 sigma into a gap. Further in it is NaN, or 0 in an integer output.
IMCL_API imcl_status imcl_gaussian_masked(imcl_image *input, imcl_image *mask, imcl_image *output,
                                          const imcl_gaussian_params *params);

// How many samples away an input still has an effect, for a sigma in samples: the overlap that
// pieces of an image need to give the whole image's result.
IMCL_API double imcl_gaussian_reach(double sigma);

#endif
