#include "ops/gaussian/plan.h"
#include "ops/tuning.h"

enum { JOINTS_EACH = 8, CARRY_FLOATS = 8 };

static void order_lines(const imcl_layout *layout, int axis, imcl_gaussian_plan *plan) {
    int axes[4];
    const int moving = imcl_layout_order(layout, axes);
    for (int i = 0, count = 0; i < 4; i++)
        if (axes[i] != axis)
            plan->line_axes[count++] = axes[i];
    const int nearest = axes[0] == IMCL_CHANNELS; // of the others
    plan->is_along = nearest >= moving || axes[nearest] == axis;
}

static int group_that_fits(const imcl_context *context, int group, int floats_each) {
    return imcl_halve_to_fit(group, (size_t)floats_each * sizeof(float),
                             context->device.local_bytes);
}

static int in_quads(int64_t samples) {
    return 4 * (int)imcl_divide_up(samples, 4);
}

// A team takes a whole line if that leaves enough teams side by side to read memory well.
static void shape_teams(const imcl_context *context, const imcl_tuning *tuning,
                        imcl_gaussian_plan *plan) {
    const int64_t length = plan->cut.length, lines = plan->cut.lines;
    const int group =
        group_that_fits(context, tuning->tile_group, tuning->longest_chunk + 1 + CARRY_FLOATS);
    const int fewest =
        plan->is_along ? 1 : imcl_power_of_two(imcl_min(lines, tuning->fewest_lines), group);
    int chunks = imcl_power_of_two(imcl_divide_up(length, tuning->longest_chunk), 2 * group);
    // A staged line needs a team that spans a sector of memory.
    if (plan->is_along && group > 1)
        chunks = (int)imcl_max(chunks, imcl_power_of_two(length / 4, (int)imcl_min(8, group)));
    if (chunks * fewest <= group) {
        plan->room = in_quads(imcl_divide_up(length, chunks));
    } else {
        plan->room = tuning->usual_chunk;
        chunks = plan->is_along
                     ? group
                     : group / imcl_power_of_two(imcl_min(lines, tuning->most_lines), group);
        // Blocks of one short chunk would need a byte of joints for each sample.
        if (chunks == 1 && group > 1)
            chunks = 2;
    }
    plan->cut.chunk = (cl_uint)plan->room;
    plan->cut.blocks = (cl_uint)imcl_divide_up(length, (int64_t)chunks * plan->room);
    const int64_t tasks = imcl_divide_up(lines, group / chunks) * plan->cut.blocks;
    plan->teams = (imcl_gaussian_teams){group / chunks, chunks, tasks};
}

// A lone item's chunks can have any length, so they share a line evenly.
static void shape_lone_items(const imcl_context *context, const imcl_tuning *tuning,
                             imcl_gaussian_plan *plan) {
    const int64_t length = plan->cut.length;
    const int fitting = group_that_fits(context, tuning->longest_chunk, plan->simd + 1);
    plan->room = (int)imcl_max(fitting, 4);
    const int64_t blocks = length <= plan->room
                               ? 1
                               : imcl_divide_up(length, imcl_min(tuning->usual_chunk, plan->room));
    plan->cut.chunk = (cl_uint)in_quads(imcl_divide_up(length, blocks));
    plan->cut.blocks = (cl_uint)imcl_divide_up(length, plan->cut.chunk);
    plan->teams = (imcl_gaussian_teams){
        1, 1, imcl_divide_up((int64_t)plan->cut.lines * plan->cut.blocks, plan->simd)};
}

imcl_gaussian_plan imcl_gaussian_make_plan(const imcl_image *input, int axis) {
    const imcl_context *context = imcl_image_context(input);
    const imcl_tuning tuning = imcl_tuning_for(context);
    const imcl_layout layout = imcl_image_device_layout(input);
    const int64_t lines = imcl_layout_pixels(&layout) / layout.size[axis] * layout.channels;
    imcl_gaussian_plan plan = {.simd = tuning.simd,
                               .cut = {(cl_uint)lines, (cl_uint)layout.size[axis], 1, 0}};
    order_lines(&layout, axis, &plan);
    (plan.simd > 1 ? shape_lone_items : shape_teams)(context, &tuning, &plan);

    const int most = group_that_fits(context, tuning.tile_group, CARRY_FLOATS);
    const int chunks = imcl_power_of_two(plan.cut.blocks / JOINTS_EACH, most);
    const int joint_lines = (chunks > 1 ? most : tuning.group) / chunks;
    plan.joint_teams =
        (imcl_gaussian_teams){joint_lines, chunks, imcl_divide_up(lines, joint_lines)};
    return plan;
}
