// Made-up brackets, and fusing them beside the reference.
#ifndef TESTS_SUPPORT_FUSION_H
#define TESTS_SUPPORT_FUSION_H

#include "reference/fusion.h"
#include "support/images.h"

#define FUSION_TOLERANCE 1e-4

imcl_layout picture_layout(imcl_type type, int64_t width, int64_t height, int channels);

// Exposures of one scene with waves, noise, ramps, and flat and grey parts. Alpha has holes, soft
// parts, and pixels that no frame has. Frame k has type k of `types`, which repeat.
bracket make_bracket(const imcl_layout *layout, int count, const imcl_type *types, int type_count,
                     uint64_t seed);
void release_bracket(const bracket *frames);

void upload_bracket(imcl_context *context, const bracket *frames, imcl_image **images);
void release_images(imcl_image *const *images, int count);

// The packed result, which the caller frees.
void *fused(imcl_context *context, const bracket *frames, imcl_type type,
            const imcl_fusion_params *params);

void assert_is_fusion(const bracket *frames, const plane *own_weights,
                      const imcl_fusion_params *params, imcl_type type, const void *result);
void check_fusion(imcl_context *context, const bracket *frames, imcl_type type,
                  const imcl_fusion_params *params);

#endif
