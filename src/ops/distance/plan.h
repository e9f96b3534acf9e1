// How a distance transform is computed: decided from the layouts and the device, never the pixels.
#ifndef IMCL_OPS_DISTANCE_PLAN_H
#define IMCL_OPS_DISTANCE_PLAN_H

#include "runtime/image.h"

// The same on every device, which is why ties break alike.
typedef struct imcl_distance_plan {
    int axes[3];      // the image's axes in the order of the passes, called x, y and z from here on
    int64_t size[3];  // along those
    int last_pass;    // 0 to 2; or 3, if other slabs finish the transform
    double unit;      // the finest spacing
    double weight[3]; // (spacing / unit)^2
    imcl_type cost;   // u32 or u64 with equal spacing; f32 or f64 otherwise
} imcl_distance_plan;

// How the rows of a bitmap are shared out: see cl/distance/link.cl.
typedef struct imcl_distance_linking {
    int rows, team; // the shape of a group
    int pieces;
} imcl_distance_linking;

// How pass 1 or 2 cuts the image into tiles: see cl/distance/tile.cl.
typedef struct imcl_distance_tiling {
    int across;
    int group, lines, segment, simd, pitch, gap, radix_bits, first_anchors;
    int spare_rows;
    bool holds_steps; // in 16 bits, instead of costs
    bool is_local;    // else a line is too long, and tiles lie in scratch memory
    size_t tile_bytes;
    uint32_t tile_chunks;
    int64_t tiles, tiles_per_launch;
} imcl_distance_tiling;

// Refuses a mask that is past the limits.
imcl_status imcl_distance_make_plan(const imcl_layout *mask, imcl_type distance_type,
                                    imcl_distance_plan *plan);

// For imcl_distance_pass, as the pass 2 of a whole image that is never finished.
imcl_status imcl_distance_plan_pass(const imcl_layout *squares, int axis, imcl_distance_plan *plan);

// The plan with which a slab takes the whole image's passes from 0, or else one `pass` alone, from
// the carry. That is then its pass 2.
imcl_distance_plan imcl_distance_plan_slab(const imcl_distance_plan *whole, const int64_t size[3],
                                           int pass);

imcl_distance_linking imcl_distance_make_linking(const imcl_context *context, int64_t row_length);

imcl_distance_tiling imcl_distance_make_tiling(const imcl_context *context,
                                               const imcl_distance_plan *plan, int pass,
                                               bool has_winners);

#endif
