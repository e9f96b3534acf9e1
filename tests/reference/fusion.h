// Pyramids and exposure fusion in double, on whole images and straight from their definitions.
#ifndef REFERENCE_FUSION_H
#define REFERENCE_FUSION_H

#include "imcl/fusion.h"

// One channel, packed. The functions abort when memory runs out, and the caller frees the values.
typedef struct plane {
    int64_t width, height;
    double *values;
} plane;

// Smaller planes are not worth several threads.
enum { SHARED_PIXELS = 1 << 18 };

plane make_plane(int64_t width, int64_t height);
// A channel of packed pixels, times `scale`.
plane plane_of(const imcl_layout *layout, const void *pixels, int channel, double scale);
// Outside, the plane is mirrored without repeating its edge.
double mirrored_at(plane image, int64_t x, int64_t y);

plane reference_reduce(plane fine);
// Adds `sign` times the expanded image to `fine`.
void reference_expand(plane coarse, double sign, plane fine);

typedef struct bracket {
    int count;
    imcl_layout layouts[IMCL_MAX_FRAMES]; // packed
    void *pixels[IMCL_MAX_FRAMES];
} bracket;

double white_of(imcl_type type);

// Makes one plane for each frame.
void reference_weights(const bracket *frames, const imcl_fusion_params *params, plane *weights);
// Makes one plane for each channel, from 0 to 1. Without `own_weights` it takes those above.
void reference_fuse(const bracket *frames, const plane *own_weights,
                    const imcl_fusion_params *params, plane *channels);

// The largest difference of packed pixels from `channels`, over `white`. For integers, their
// rounding and saturating are not counted. It frees the channels.
double difference_from(const imcl_layout *layout, const void *pixels, double white,
                       plane *channels);

#endif
