// The block sizes that suit a device. They become the kernels' defines.
#ifndef IMCL_OPS_TUNING_H
#define IMCL_OPS_TUNING_H

#include "imcl/kernel.h"
#include "runtime/context.h"
#include "runtime/numbers.h"

// Sizes of groups, tiles and vectors are powers of two.
typedef struct imcl_tuning {
    int group;      // items per group, where items work alone
    int tile_group; // items per group, where they share a tile
    int simd;       // values that such an item computes at once: 1, or 4 to 16
    int tile_lines; // lines per tile, if they fit
    int walk_quads; // see cl/common/walk.cl

    // Of the distance transform: see cl/distance/anchors.cl.
    int segment, heavy_segment; // at most 16; the second where an output takes more registers
    int radix_bits, first_anchors;

    // Of labelling: see cl/label/.
    int tile_words, word_aspect; // a tile is about word_aspect times as high as it has words across
    int chunk;                   // at most 4096, and at least tile_group
    int shares;                  // unless the seams keep the device busy as they are
    int sibling_bits, paint_words, span;

    // Of statistics: see cl/regions/.
    int quads; // at most 8
    int patch_blocks, cache_slots, cache_bytes;

    // Of the Gaussian: see cl/gaussian/lines.cl.
    int usual_chunk, longest_chunk; // multiples of 4; the second if that fits a line into a team
    int fewest_lines, most_lines;   // side by side in a group: if it has whole lines, and if not

    // Of pyramids and fusion: see cl/pyramid/ and cl/fusion/.
    int block_group; // items per group
    int row_span, reduce_rows;
    int least_row, least_fused_row; // a narrower image is turned: for one step, and for fusion
    int tile_blocks, block_aspect;  // a tile has about block_aspect times as many across as down
    int small_tiles;                // of a level that shares its launch with the coarser ones
    int start_cells;                // at least block_group, and 3 for each frame
    int start_groups;               // for each compute unit
    int fewest_rows, most_rows;

    int flood_cells;                // of a tile: see cl/flood/relax.cl
    int local_bins;                 // of a histogram
    int digit_bits;                 // that a pass of the sort takes
    int fewest_sorted, most_sorted; // indices for one item

    // Of tables: see cl/table/.
    int lookup_batch, resample_rows, lut_batch;
    int bin_bytes; // of a table, well within the cache; with 0 there are no cells and no sorting
    int sorted_batch, sharers;
} imcl_tuning;

// IMCL_SHAPES_GPU or IMCL_SHAPES_CPU.
imcl_shapes imcl_shapes_of(const imcl_context *context);
imcl_tuning imcl_built_in_tuning(const imcl_context *context);
// With the chosen block sizes, and within the device's limits.
imcl_tuning imcl_tuning_for(const imcl_context *context);

// A driver may refuse a group size that it claims to allow. After such a `status` this halves the
// context's groups, and says to plan and launch again.
bool imcl_tuning_should_retry(imcl_context *context, imcl_status status);

// Like IMCL_TRY, for a step that plans its groups anew each time. Each try is a call of its own, so
// what comes next can reuse its scratch memory.
#define IMCL_RETRY(context, step)                                                                  \
    do {                                                                                           \
        imcl_status retried = IMCL_OK;                                                             \
        do {                                                                                       \
            imcl_call_begin(context, IMCL_CALL_RUN);                                               \
            retried = imcl_call_end(context, step);                                                \
        } while (imcl_tuning_should_retry(context, retried));                                      \
        IMCL_TRY(retried);                                                                         \
    } while (0)

// Launches a kernel whose items work alone, along one axis, in groups that suit the device.
imcl_status imcl_launch_items(imcl_context *context, const imcl_kernel *kernel, int64_t items,
                              const imcl_arg *args, size_t arg_count);

// Launches `groups` groups of `group` items, along one axis.
imcl_status imcl_launch_groups(imcl_context *context, const imcl_kernel *kernel, int64_t groups,
                               int group, const imcl_arg *args, size_t arg_count);

// Shapes a tile of `cells` cells, a power of two, whose sides times their weights are about equal,
// and no longer than they need be. It returns how many tiles cover `size`.
int64_t imcl_shape_tile(const int64_t size[3], const int weights[3], int cells, int tile[3]);

#endif
