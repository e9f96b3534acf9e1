#include "ops/label/plan.h"
#include "ops/check.h"
#include "ops/pack.h"
#include "ops/tuning.h"

enum {
    MOST_PADDING = 64, // of a plane, in words
    LEAST_WIDTH = 10,  // narrower rows of a mask would take over 3 bytes a voxel
    BUSY_WORDS = 2048, // for each compute unit: in 3D, the seams of so many keep it busy
    FEW_WORDS = 1024,  // fewer take little memory, so all widths share one program
};

static imcl_status cut_into_words(const imcl_layout *mask, imcl_label_plan *plan) {
    const int64_t width = mask->size[plan->axes[0]], voxels = imcl_layout_pixels(mask);
    const int64_t columns = imcl_divide_up(width, IMCL_WORD_BITS), words = voxels / width * columns;
    const int run_voxels = plan->by_value ? 1 : 2; // a run of a mask needs a gap after it
    // Nodes are numbered in 32 bits.
    if (words > (int64_t)UINT32_MAX / (IMCL_WORD_BITS / run_voxels) - MOST_PADDING)
        return IMCL_FAIL(IMCL_ERROR_LIMIT,
                         "label: input is %s; with rows rounded up to 32 voxels, the limit is 2^%d",
                         imcl_layout_size_text(mask).text, plan->by_value ? 32 : 33);
    plan->grid = (imcl_label_grid){
        {(cl_uint)columns, (cl_uint)mask->size[plan->axes[1]], (cl_uint)mask->size[plan->axes[2]]},
        (cl_uint)words,
        // An odd number of cache lines, so that the planes do not evict each other.
        (cl_uint)(words < FEW_WORDS ? words : (imcl_divide_up(words, 32) | 1) * 32)};
    plan->has_whole_quads = width % 4 == 0;
    const bool is_small = words < FEW_WORDS && !plan->is_turned;
    const int64_t word_width = is_small ? IMCL_WORD_BITS : imcl_min(width, IMCL_WORD_BITS);
    plan->word_voxels = imcl_power_of_two(word_width, IMCL_WORD_BITS);
    plan->word_runs = (int)imcl_divide_up(word_width, run_voxels);
    plan->word_bytes = plan->by_value ? sizeof(cl_ulong) : sizeof(cl_uint);
    plan->most_components = (uint64_t)imcl_divide_up(voxels, run_voxels);
    plan->slots = (size_t)plan->word_runs * plan->grid.plane;
    // Only where whole words would take 3 bytes a voxel. Turning adds a quarter.
    const int64_t word_bytes = (IMCL_WORD_BITS / 2 + 2) * (int64_t)sizeof(cl_uint);
    if (!is_small && columns > 1 && 4 * columns * word_bytes >= (12 - plan->is_turned) * width) {
        plan->few_columns = (int)columns;
        plan->last_runs = (int)imcl_divide_up(width % IMCL_WORD_BITS, run_voxels);
        plan->slots -=
            (size_t)(plan->word_runs - plan->last_runs) * (plan->grid.plane / (size_t)columns);
    }
    return IMCL_OK;
}

imcl_status imcl_label_make_plan(const imcl_layout *mask, const imcl_label_params *params,
                                 imcl_label_plan *plan) {
    *plan = (imcl_label_plan){.by_value = params->by_value};
    // An axis of one voxel changes neither the neighbours nor the raster order.
    plan->axis_count = imcl_layout_long_axes(mask, plan->axes);
    IMCL_TRY(imcl_find_reach("label", mask, params->connectivity, &plan->reach));
    IMCL_TRY(cut_into_words(mask, plan)); // the limit is that of the image as it stands
    int longest = 0;
    for (int i = 1; i < plan->axis_count; i++)
        longest = mask->size[plan->axes[i]] > mask->size[plan->axes[longest]] ? i : longest;
    const int first = plan->axes[0];
    if (mask->size[first] >= LEAST_WIDTH || longest == 0 || plan->grid.words < FEW_WORDS)
        return IMCL_OK;
    plan->axes[0] = plan->axes[longest];
    plan->axes[longest] = first;
    plan->is_turned = true;
    return cut_into_words(mask, plan);
}

// Halves `words` until they fit in local memory, with room for padding.
static int words_that_fit(const imcl_context *context, int words, size_t bytes_each) {
    while (words > 1 && (size_t)(words + words / 16) * bytes_each > context->device.local_bytes)
        words /= 2;
    return words;
}

static void shape_tally(const imcl_tuning *tuning, int64_t words, imcl_label_shapes *shapes) {
    const int64_t siblings = INT64_C(1) << tuning->sibling_bits;
    shapes->chunk = tuning->chunk;
    shapes->chunks = imcl_divide_up(words, tuning->chunk);
    shapes->sibling_bits = tuning->sibling_bits;
    shapes->levels = 1;
    shapes->tally_entries = siblings + shapes->chunks;
    for (int64_t width = siblings; width < shapes->chunks; width *= siblings) {
        shapes->levels++;
        shapes->tally_entries += width;
    }
}

// A lone item's tile takes no local memory, and ends with the image. So one shape, and one program,
// serves all sizes. In 3D it is larger, since more of it is faces.
static void shape_lone_tile(const imcl_tuning *tuning, int axes, int tile[3]) {
    const int words = tuning->tile_words * (axes > 2 ? 2 : 1);
    const int64_t roomy[] = {words, axes > 1 ? words : 1, axes > 2 ? words : 1};
    imcl_shape_tile(roomy, (int[]){tuning->word_aspect, 1, 1}, words, tile);
}

imcl_label_shapes imcl_label_make_shapes(const imcl_context *context, const imcl_label_plan *plan) {
    const imcl_tuning tuning = imcl_tuning_for(context);
    const size_t node_bytes = (size_t)plan->word_runs * sizeof(cl_uint);
    const int words = words_that_fit(context, tuning.tile_words, node_bytes + plan->word_bytes);
    // On a GPU, single voxels side by side beat vectors that are not aligned.
    const int span = plan->has_whole_quads || tuning.tile_group == 1 ? tuning.span : 1;
    const bool has_idle_units =
        plan->axis_count == 2 ||
        plan->grid.words < (int64_t)BUSY_WORDS * context->device.compute_units;
    imcl_label_shapes shapes = {.group = (int)imcl_min(tuning.tile_group, words),
                                .shares = has_idle_units ? tuning.shares : 1,
                                .paint_words =
                                    words_that_fit(context, tuning.paint_words, node_bytes + 24),
                                .span = (int)imcl_min(span, plan->word_voxels)};
    const int64_t size[] = {plan->grid.size[0], plan->grid.size[1], plan->grid.size[2]};
    if (tuning.tile_group == 1)
        shape_lone_tile(&tuning, plan->axis_count, shapes.tile);
    else
        imcl_shape_tile(size, (int[]){tuning.word_aspect, 1, 1}, words, shapes.tile);
    shapes.tiles = 1;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t faces = (size[axis] - 1) / shapes.tile[axis];
        shapes.tiles *= faces + 1;
        shapes.seam_items += faces * (plan->grid.words / size[axis]) * (axis ? shapes.shares : 1);
    }
    shape_tally(&tuning, plan->grid.words, &shapes);
    return shapes;
}
