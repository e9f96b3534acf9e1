#include "ops/check.h"
#include "ops/detach.h"
#include "ops/table/batch.h"
#include "ops/table/plan.h"
#include "runtime/slabs.h"

#include <string.h>

enum { LOOKUP_ARGS = 6, TURNS = 4 };

typedef struct lookup {
    imcl_context *context;
    imcl_table *table;
    imcl_image *points, *output;
    imcl_lookup_params params;
} lookup;

static imcl_status check(const lookup *job, const imcl_image *output) {
    const imcl_table_layout *layout = &job->table->layout;
    IMCL_TRY(imcl_image_check(job->context, "lookup", "points", job->points, IMCL_READ));
    IMCL_TRY(imcl_check_channels("lookup", "points", job->points, layout->axes));
    IMCL_TRY(imcl_check_output("lookup", "output", output, job->points, layout->channels));
    IMCL_TRY(imcl_check_computable("lookup", "points", job->points));
    return imcl_check_computable("lookup", "output", output);
}

static void define_table(imcl_defines *defines, const imcl_table *table,
                         const imcl_lookup_plan *plan) {
    imcl_define(defines, "HAS_FACES", plan->has_faces);
    imcl_define(defines, "AXES", table->layout.axes);
    imcl_define(defines, "CHANNELS", table->layout.channels);
}

static imcl_status refresh_cells(const lookup *job, const imcl_lookup_plan *plan,
                                 imcl_table_copy *copy) {
    const size_t bytes = plan->cell_bytes;
    if (!copy->cells || copy->cell_bytes != bytes) {
        cl_mem cells = NULL;
        imcl_table_copy_drop_cells(copy);
        IMCL_TRY(imcl_context_allocate(job->context, 0, bytes, &cells));
        copy->cells = cells;
        copy->cell_bytes = bytes;
        copy->has_fresh_cells = false;
    }
    if (copy->has_fresh_cells)
        return IMCL_OK;
    imcl_defines defines = {""};
    define_table(&defines, job->table, plan);
    const imcl_kernel kernel = {"#include \"imcl/table/cells.cl\"", defines.text, "gather_cells"};
    const uint32_t quads = (uint32_t)(bytes / sizeof(cl_float4));
    const imcl_arg args[] = {imcl_arg_table(job->table), imcl_arg_buffer(copy->cells),
                             imcl_arg_u32(quads)};
    IMCL_TRY(imcl_launch_items(job->context, &kernel, quads, args, IMCL_COUNT(args)));
    copy->has_fresh_cells = !job->context->prepare_depth;
    return IMCL_OK;
}

// `first` and `count` are left for each round to fill in.
static imcl_status launch_sorted(const lookup *job, const imcl_lookup_plan *plan,
                                 imcl_batches *batches, const imcl_arg common[LOOKUP_ARGS]) {
    enum { TILES_ARG = LOOKUP_ARGS + IMCL_SORTING_BUFFERS };
    imcl_arg args[TILES_ARG + 3];
    memcpy(args, common, LOOKUP_ARGS * sizeof *args);
    for (int i = 0; i < IMCL_SORTING_BUFFERS; i++) {
        cl_mem buffer = NULL;
        IMCL_TRY(imcl_scratch(job->context, (size_t)plan->tiles * plan->tile_bytes[i], &buffer));
        args[LOOKUP_ARGS + i] = imcl_arg_buffer(buffer);
    }
    args[TILES_ARG + 1] = imcl_arg_i32(plan->bins);
    args[TILES_ARG + 2] = imcl_arg_i32(plan->bin_bits);
    const int sharers = (int)imcl_min(imcl_tuning_for(job->context).sharers, batches->group);
    imcl_define(&batches->defines, "SHARERS", sharers);
    imcl_define(&batches->defines, "TURNS", TURNS);

    const int64_t points = imcl_layout_pixels(&job->points->layout);
    for (int64_t first = 0; first < points; first += plan->tiles * batches->pixels) {
        const int64_t count = imcl_min(points - first, plan->tiles * batches->pixels);
        const size_t tiles = (size_t)imcl_divide_up(count, batches->pixels);
        const size_t group = (size_t)batches->group;
        const imcl_grid of_tiles = {{tiles * group}, {group}};
        const imcl_grid of_bins = {
            {(size_t)(imcl_divide_up((int64_t)tiles, TURNS) * sharers), (size_t)plan->bins},
            {group}};
        args[LOOKUP_ARGS - 2] = imcl_arg_i64(first);
        args[LOOKUP_ARGS - 1] = imcl_arg_i64(count);
        args[TILES_ARG] = imcl_arg_u32((uint32_t)tiles);
        const struct {
            const char *name;
            const imcl_grid *grid;
        } steps[] = {{"look_up_ordered", &of_tiles},
                     {"sort_points", &of_tiles},
                     {"look_up_bins", &of_bins},
                     {"restore_order", &of_tiles}};
        for (size_t i = 0; i < IMCL_COUNT(steps); i++) {
            const imcl_kernel kernel = {"#include \"imcl/table/sorted.cl\"", batches->defines.text,
                                        steps[i].name};
            IMCL_TRY(imcl_launch(job->context, &kernel, steps[i].grid, args, IMCL_COUNT(args)));
        }
    }
    return IMCL_OK;
}

static imcl_status launch_with(const lookup *job, imcl_table_copy *copy) {
    imcl_image *output = job->output;
    const int64_t points = imcl_layout_pixels(&job->points->layout);
    const imcl_lookup_plan plan =
        imcl_plan_lookup(job->context, job->table, copy, points, job->params.extra_bytes);
    copy->lookups += job->context->prepare_depth ? 0 : (uint64_t)points;
    if (plan.cell_bytes)
        IMCL_TRY(refresh_cells(job, &plan, copy));

    imcl_batches batches = imcl_plan_batches(output, job->points, plan.batch);
    define_table(&batches.defines, job->table, &plan);
    imcl_define_type(&batches.defines, "POINT", job->points->layout.type);
    imcl_define(&batches.defines, "HAS_CELLS", plan.cell_bytes > 0);
    const imcl_arg args[LOOKUP_ARGS] = {imcl_arg_table(job->table),
                                        imcl_arg_buffer(plan.cell_bytes ? copy->cells : NULL),
                                        imcl_arg_image(job->points, IMCL_READ),
                                        imcl_arg_image(output, IMCL_DISCARD),
                                        imcl_arg_i64(0),
                                        imcl_arg_i64(points)};
    if (plan.tiles)
        return launch_sorted(job, &plan, &batches, args);
    const imcl_kernel kernel = {"#include \"imcl/table/lookup.cl\"", batches.defines.text,
                                "look_up_points"};
    return imcl_launch_batches(output, &batches, &kernel, args, LOOKUP_ARGS);
}

static imcl_status launch(const lookup *job) {
    imcl_table_copy *copy = NULL;
    IMCL_TRY(imcl_table_copy_on(job->context, job->table, &copy));
    copy->is_in_use = true;
    const imcl_status status = launch_with(job, copy);
    copy->is_in_use = false;
    return status;
}

static imcl_status launch_within(const void *data) {
    const lookup *job = data;
    IMCL_RETRY(job->context, launch(job));
    return IMCL_OK;
}

// Memory that only buys speed is not needed, and no reason to fail.
static imcl_status write_output(const void *data, imcl_image *output) {
    lookup job = *(const lookup *)data;
    job.output = output;
    const imcl_status status =
        job.context->measure_depth
            ? IMCL_ERROR_MEMORY
            : imcl_attempt(job.context, IMCL_ATTEMPT_PART, launch_within, &job, NULL);
    job.params.extra_bytes = 0;
    return status == IMCL_ERROR_MEMORY ? launch_within(&job) : status;
}

static imcl_status look_up(void *data, const imcl_slab *slab) {
    lookup job = *(const lookup *)data;
    imcl_image *output = slab->parts.outputs[0];
    job.points = slab->parts.inputs[0];
    return imcl_write_apart(imcl_images_overlap(job.points, output), output, write_output, &job);
}

static imcl_status run(lookup *job) {
    IMCL_TRY(check(job, job->output));
    return imcl_schedule(&(imcl_divisible){{{job->points}, {job->output}}, job, look_up, NULL});
}

imcl_status imcl_table_lookup(imcl_table *table, imcl_image *points, imcl_image *output,
                              const imcl_lookup_params *params) {
    IMCL_REQUIRE("lookup", table);
    IMCL_REQUIRE("lookup", points);
    IMCL_REQUIRE("lookup", output);
    lookup job = {imcl_image_context(points), table, points, output, IMCL_LOOKUP_DEFAULTS};
    IMCL_TRY(imcl_params_merge("lookup", params, &job.params));
    imcl_operation_begin(job.context, "lookup");
    return imcl_call_end(job.context, run(&job));
}
