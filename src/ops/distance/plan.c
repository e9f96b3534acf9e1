#include "ops/distance/plan.h"
#include "ops/pack.h"
#include "ops/tuning.h"

#include <math.h>

#define MAX_VOXELS (INT64_C(1) << 35)
#define MAX_FIRST_AXIS (INT64_C(1) << 29) // FAR in cl/distance/sites.cl
#define MAX_OTHER_AXIS (INT64_C(1) << 17) // an anchor holds a chunk's index in 16 bits
#define ROOT_OF_NO_SITE INT64_C(46340)    // in cl/distance/cost.cl
#define MAX_SPACING 1e18                  // its square fits a float
#define MAX_ANISOTROPY 1e9                // and so does the longest weighted distance's

enum {
    CHUNK = 4,
    MAX_SEGMENT = 16,
    LEAST_ROW = 12,              // the bitmap of shorter rows would take over a byte for each voxel
    LONG_ROW = 8192,             // one such line fits the local memory of a GPU
    LONG_COLUMN = 1152,          // and eight of these
    VOXELS_PER_LAUNCH = 1 << 28, // far less work than trips a display's watchdog
    WORTHY_TILE = 1024,          // voxels
    FEW_LINES = 4,
    SCRATCH_LINES = 4,
    TILES_PER_UNIT = 4, // keep a device busy
    WORDS_PER_SPAN = 16,
    MAX_PIECES = 512,   // an item may have to look through them all
    LOCAL_RESERVE = 64, // some drivers keep a little local memory for themselves
};

// The first pass takes lines of any length at a fixed cost per voxel, while the later ones hold
// whole lines in a tile. So x goes first, which suits memory best, unless another axis is too long
// for a wide tile; then x goes second, where even a narrow tile is contiguous. A long x must lie in
// scratch memory there, which still beats tiles of one column.
static int first_axis(const int64_t size[3]) {
    const int slow = size[2] > size[1] ? 2 : 1;
    const bool x_is_the_trouble =
        size[0] > MAX_OTHER_AXIS || (size[0] > LONG_ROW && size[slow] <= LONG_ROW / 2);
    if (size[0] < LEAST_ROW || x_is_the_trouble)
        return size[slow] > size[0] ? slow : 0;
    return size[slow] > LONG_COLUMN ? slow : 0;
}

// An axis of one voxel goes last, where it needs no pass.
static void order_axes(const int64_t size[3], int axes[3]) {
    axes[0] = first_axis(size);
    const int lower = axes[0] == 0 ? 1 : 0, higher = 3 - axes[0] - lower;
    const bool swaps = size[lower] == 1 && size[higher] > 1;
    axes[1] = swaps ? higher : lower;
    axes[2] = swaps ? lower : higher;
}

static imcl_status check_sizes(const imcl_layout *mask, const imcl_distance_plan *plan) {
    if (imcl_layout_pixels(mask) > MAX_VOXELS || plan->size[0] > MAX_FIRST_AXIS ||
        plan->size[1] > MAX_OTHER_AXIS || plan->size[2] > MAX_OTHER_AXIS)
        return IMCL_FAIL(IMCL_ERROR_LIMIT,
                         "distance: input is %s; the limits are 2^35 voxels, 2^29 along the "
                         "longest axis and 2^17 along the others",
                         imcl_layout_size_text(mask).text);
    return IMCL_OK;
}

// The spacing of an axis of one voxel plays no part.
static imcl_status weigh_axes(const imcl_layout *mask, imcl_distance_plan *plan) {
    double finest = mask->spacing[plan->axes[0]], coarsest = finest;
    for (int axis = 0; axis < 3; axis++) {
        if (mask->size[axis] > 1) {
            finest = fmin(finest, mask->spacing[axis]);
            coarsest = fmax(coarsest, mask->spacing[axis]);
        }
    }
    if (finest < 1 / MAX_SPACING || coarsest > MAX_SPACING || coarsest > finest * MAX_ANISOTROPY)
        return IMCL_FAIL(IMCL_ERROR_LIMIT,
                         "distance: spacings run from %g to %g; the limits are 1e-18 and 1e18, "
                         "within a factor of 1e9",
                         finest, coarsest);
    plan->unit = finest;
    for (int i = 0; i < 3; i++)
        plan->weight[i] = plan->size[i] > 1 ? pow(mask->spacing[plan->axes[i]] / finest, 2) : 1;
    return IMCL_OK;
}

static imcl_type cost_type(const imcl_distance_plan *plan, imcl_type distance_type) {
    int64_t diagonal = 0;
    for (int i = 0; i < 3; i++) {
        if (plan->weight[i] != 1)
            return distance_type;
        const int64_t padded = plan->size[i] + MAX_SEGMENT;
        diagonal += padded * padded;
    }
    return diagonal < ROOT_OF_NO_SITE * ROOT_OF_NO_SITE ? IMCL_U32 : IMCL_U64;
}

imcl_status imcl_distance_make_plan(const imcl_layout *mask, imcl_type distance_type,
                                    imcl_distance_plan *plan) {
    order_axes(mask->size, plan->axes);
    for (int i = 0; i < 3; i++)
        plan->size[i] = mask->size[plan->axes[i]];
    IMCL_TRY(check_sizes(mask, plan));
    IMCL_TRY(weigh_axes(mask, plan));
    plan->last_pass = plan->size[2] > 1 ? 2 : plan->size[1] > 1;
    plan->cost = cost_type(plan, distance_type);
    return IMCL_OK;
}

imcl_distance_plan imcl_distance_plan_slab(const imcl_distance_plan *whole, const int64_t size[3],
                                           int pass) {
    imcl_distance_plan plan = *whole;
    plan.last_pass = pass != whole->last_pass ? 3 : pass > 0 ? 2 : 0;
    if (pass > 0) {
        const int along = whole->axes[pass], lower = along == 0, higher = 3 - along - lower;
        plan.axes[0] = size[lower] > 1 ? lower : higher;
        plan.axes[1] = 3 - along - plan.axes[0];
        plan.axes[2] = along;
        plan.weight[2] = whole->weight[pass];
    }
    for (int i = 0; i < 3; i++)
        plan.size[i] = size[plan.axes[i]];
    return plan;
}

imcl_status imcl_distance_plan_pass(const imcl_layout *squares, int axis,
                                    imcl_distance_plan *plan) {
    IMCL_TRY(imcl_distance_make_plan(squares, squares->type, plan));
    if (squares->size[axis] > MAX_OTHER_AXIS)
        return IMCL_FAIL(IMCL_ERROR_LIMIT, "distance pass: input is %s; the limit along %c is 2^17",
                         imcl_layout_size_text(squares).text, "xyz"[axis]);
    *plan = (imcl_distance_plan){.axes[2] = axis, .last_pass = 3, .unit = 1, .cost = squares->type};
    plan->weight[2] = squares->size[axis] > 1 ? pow(squares->spacing[axis], 2) : 1;
    return IMCL_OK;
}

imcl_distance_linking imcl_distance_make_linking(const imcl_context *context, int64_t row_length) {
    const imcl_tuning tuning = imcl_tuning_for(context);
    const int64_t spans = imcl_divide_up(row_length, (int64_t)IMCL_WORD_BITS * WORDS_PER_SPAN);
    const int team = imcl_power_of_two(spans, tuning.tile_group);
    return (imcl_distance_linking){
        .rows = tuning.group / team,
        .team = team,
        .pieces = (int)imcl_min(imcl_divide_up(spans, tuning.group), MAX_PIECES)};
}

// Pass 1 takes its lines from the bits of one word. Pass 2 follows memory, unless its tiles would
// be both thin and short.
static int axis_across(const imcl_distance_plan *plan, int pass, int lines) {
    const bool is_worthy = plan->size[1] >= lines / 2 ||
                           (plan->size[1] > 1 && plan->size[1] * plan->size[2] >= WORTHY_TILE);
    return pass == 2 && plan->axes[1] < plan->axes[0] && is_worthy;
}

// The counterpart of open_tile in cl/distance/tile.cl.
static void set_lines(imcl_distance_tiling *tiling, const imcl_distance_plan *plan, int pass,
                      int lines, bool holds_steps) {
    tiling->lines = lines;
    tiling->holds_steps = holds_steps;
    // Local memory serves eight chunks at once. Pass y fills a tile down its lines, which an odd
    // pitch spreads over the banks; in a narrower tile, a gap spreads neighbouring segments.
    tiling->pitch = lines >= 8 && pass == 1 ? lines + 1 : lines;
    tiling->gap = lines >= 8 ? 0 : lines;
    const int64_t cost_bytes = (int64_t)imcl_type_size(plan->cost);
    tiling->spare_rows = lines <= FEW_LINES && tiling->group > lines ? tiling->group / lines : 0;
    const int64_t segments = imcl_divide_up(plan->size[pass], tiling->segment);
    const int64_t entry_bytes = tiling->holds_steps ? (int64_t)sizeof(cl_ushort) : cost_bytes;
    const int64_t bytes =
        segments * (tiling->segment * tiling->pitch + CHUNK * tiling->gap) * entry_bytes +
        (segments + tiling->spare_rows) * lines * (cost_bytes + (int64_t)sizeof(cl_ushort));
    tiling->tile_chunks = (uint32_t)imcl_divide_up(bytes, CHUNK * entry_bytes);
    tiling->tile_bytes = (size_t)(tiling->tile_chunks * entry_bytes * CHUNK);
}

// Steps take longer to read than costs, though least so for u32. They pay where few lines fit, and
// where a wider tile stores longer pieces of each row, if enough tiles remain.
static bool may_hold_steps(const imcl_device_info *device, const imcl_distance_plan *plan, int pass,
                           int lines) {
    const bool widens_stores =
        plan->cost == IMCL_U32 && plan->axes[0] == 0 &&
        plan->size[0] * plan->size[2] / lines >= (int64_t)TILES_PER_UNIT * device->compute_units;
    return pass == 1 && plan->size[0] < UINT16_MAX && (lines <= FEW_LINES || widens_stores);
}

static imcl_distance_tiling tile_in_segments(const imcl_context *context,
                                             const imcl_distance_plan *plan, int pass,
                                             int segment) {
    const imcl_tuning tuning = imcl_tuning_for(context);
    const imcl_device_info *device = &context->device;
    const int64_t length = plan->size[pass];
    imcl_distance_tiling tiling = {.across = axis_across(plan, pass, tuning.tile_lines),
                                   .group = tuning.tile_group,
                                   .radix_bits = tuning.radix_bits,
                                   .first_anchors = tuning.first_anchors,
                                   .segment =
                                       imcl_power_of_two(length < CHUNK ? CHUNK : length, segment)};
    tiling.simd = (int)imcl_min(tuning.simd, tiling.segment);
    const int64_t width = plan->size[tiling.across];

    // Short lines come in greater numbers, so that every item has a segment to solve.
    const int busy = tiling.group / imcl_power_of_two(length / tiling.segment, tiling.group);
    const int wanted =
        imcl_power_of_two(width, busy > tuning.tile_lines ? busy : tuning.tile_lines);
    const int64_t room = (int64_t)device->local_bytes - LOCAL_RESERVE;
    for (int lines = wanted; lines >= 1 && !tiling.is_local; lines /= 2) {
        set_lines(&tiling, plan, pass, lines, false);
        if ((int64_t)tiling.tile_bytes > room)
            set_lines(&tiling, plan, pass, lines, may_hold_steps(device, plan, pass, lines));
        tiling.is_local = (int64_t)tiling.tile_bytes <= room;
    }
    if (!tiling.is_local) {
        const int lines = (int)imcl_min(wanted, SCRATCH_LINES);
        set_lines(&tiling, plan, pass, lines, may_hold_steps(device, plan, pass, lines));
    }

    tiling.tiles = imcl_divide_up(width, tiling.lines) * plan->size[3 - pass - tiling.across];
    tiling.tiles_per_launch = imcl_min(
        tiling.tiles, tiling.is_local ? imcl_divide_up(VOXELS_PER_LAUNCH, length * tiling.lines)
                                      : (int64_t)TILES_PER_UNIT * device->compute_units);
    return tiling;
}

// Short segments spare registers, but take more of a tile's memory. With float costs the segment
// decides near ties, so it must not depend on a tile, which is another in a slab.
imcl_distance_tiling imcl_distance_make_tiling(const imcl_context *context,
                                               const imcl_distance_plan *plan, int pass,
                                               bool has_winners) {
    const imcl_tuning tuning = imcl_tuning_for(context);
    if (!has_winners && plan->cost == IMCL_U32)
        return tile_in_segments(context, plan, pass, tuning.segment);
    const imcl_distance_tiling heavy = tile_in_segments(context, plan, pass, tuning.heavy_segment);
    if (heavy.is_local || imcl_type_is_float(plan->cost))
        return heavy;
    const imcl_distance_tiling usual = tile_in_segments(context, plan, pass, tuning.segment);
    return usual.is_local ? usual : heavy;
}
