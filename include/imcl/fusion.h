// Exposure fusion: aligned frames are blended by weight at each level of their Laplacian pyramids.
//
// These hold for all three calls:
// - There are 2 to 32 frames, of one size in 2D and one number of channels: 1 is grey, 2 grey and
//   alpha, 3 RGB and 4 RGBA. Each frame has its own strides, and its own type: u8, u16 or f32, of
//   which 255, 65535 and 1 are white.
// - Alpha is not premultiplied. A pixel counts by its alpha, and where that is 0 its colour reaches
//   no other pixel.
// - The output may overlap any input.
// - A NaN or an infinity that counts, or a negative weight, makes the output worthless. The next
//   call that waits for results then fails with IMCL_ERROR_NOT_FINITE.
// - Limits: 2^30 pixels, and strides under 2^31 bytes.
#ifndef IMCL_FUSION_H
#define IMCL_FUSION_H

#include "imcl/image.h"

enum { IMCL_MAX_FRAMES = 32, IMCL_MAX_EXPONENT = 50 };

typedef enum imcl_weighting {
    // contrast^c x saturation^s x exposedness^e + 1e-12, normalised over the frames at full size.
    IMCL_WEIGHTING_MERTENS,
    // From each pixel alone, for video, and normalised at each level.
    IMCL_WEIGHTING_LIVE,
} imcl_weighting;

typedef struct imcl_fusion_params {
    size_t struct_size;
    imcl_weighting weighting;
    double contrast, saturation, exposedness; // Mertens's exponents, from 0 to IMCL_MAX_EXPONENT
    int levels;                               // at most so many; 1 is a plain weighted mean
} imcl_fusion_params;

#define IMCL_FUSION_DEFAULTS                                                                       \
    { sizeof(imcl_fusion_params), IMCL_WEIGHTING_MERTENS, 1, 1, 1, INT32_MAX }

// `output` has the frames' size and channels, and is u8, u16 or f32. Integers round and saturate;
// f32 is not clamped. Its alpha is the frames' largest. Where that is 0, its colour is their mean.
IMCL_API imcl_status imcl_fuse(imcl_image *const *frames, int count, imcl_image *output,
                               const imcl_fusion_params *params);

// The weights that imcl_fuse uses at full size. `weights` is f32, with a channel for each frame.
IMCL_API imcl_status imcl_fusion_weights(imcl_image *const *frames, int count, imcl_image *weights,
                                         const imcl_fusion_params *params);

// Fuses with the caller's weights: u8, u16 or f32, not normalised, with a channel for each frame.
// Frames share a pixel equally where all its weights are 0. `weighting` says only where the weights
// are normalised, and alpha only which of them count, so the weights above give imcl_fuse's result.
IMCL_API imcl_status imcl_blend(imcl_image *const *frames, int count, imcl_image *weights,
                                imcl_image *output, const imcl_fusion_params *params);

#endif
