// Labelling joins runs in tiles, then the tiles, counts the roots, and paints: see cl/label/.
#include "imcl/kernel.h"
#include "ops/check.h"
#include "ops/defines.h"
#include "ops/label/plan.h"
#include "ops/label/slabs.h"
#include "ops/pack.h"
#include "ops/scan.h"
#include "ops/tuning.h"
#include "ops/words.h"
#include "runtime/mailbox.h"
#include "runtime/transfer.h"

typedef struct label_job {
    imcl_context *context;
    imcl_image *mask, *labels;
    imcl_label_plan plan;
    imcl_label_shapes shapes;
    cl_mem runs, parents, marks, tally;
    cl_mem firsts, firsts_before; // of a turned image
} label_job;

static imcl_status check(const imcl_image *mask, const imcl_image *labels, int connectivity) {
    int reach = 0;
    IMCL_TRY(imcl_check_input("label", "input", mask));
    IMCL_TRY(imcl_check_output("label", "output", labels, mask, 1));
    IMCL_TRY(imcl_check_integer("label", "output", labels));
    return imcl_find_reach("label", &mask->layout, connectivity, &reach);
}

static imcl_status borrow_memory(label_job *job) {
    const imcl_label_plan *plan = &job->plan;
    const size_t words = plan->grid.words;
    IMCL_TRY(imcl_scratch(job->context, plan->slots * sizeof(cl_uint), &job->parents));
    IMCL_TRY(imcl_scratch(job->context, words * plan->word_bytes, &job->runs));
    IMCL_TRY(imcl_scratch(job->context, words * plan->word_bytes, &job->marks));
    return imcl_scratch(job->context, (size_t)job->shapes.tally_entries * sizeof(cl_uint),
                        &job->tally);
}

static imcl_defines shared_defines(const label_job *job) {
    imcl_defines defines = {""};
    imcl_define_axes(&defines, job->plan.axes);
    imcl_define(&defines, "BY_VALUE", job->plan.by_value);
    imcl_define(&defines, "IS_TURNED", job->plan.is_turned);
    imcl_define(&defines, "WORD_RUNS", job->plan.word_runs);
    imcl_define(&defines, "FEW_COLUMNS", job->plan.few_columns);
    imcl_define(&defines, "LAST_RUNS", job->plan.last_runs);
    imcl_define(&defines, "GROUP", job->shapes.group);
    imcl_define(&defines, "CHUNK", job->shapes.chunk);
    imcl_define(&defines, "LEVELS", job->shapes.levels);
    imcl_define(&defines, "SIBLING_BITS", job->shapes.sibling_bits);
    return defines;
}

static imcl_arg grid_arg(const label_job *job) {
    return imcl_arg_bytes(&job->plan.grid, sizeof job->plan.grid);
}

static imcl_status find_roots(const label_job *job) {
    const imcl_label_shapes *shapes = &job->shapes;
    imcl_defines defines = shared_defines(job);
    imcl_define_mask(&defines, job->mask->layout.type);
    imcl_define(&defines, "AXES", job->plan.axis_count);
    imcl_define(&defines, "REACH", job->plan.reach);
    imcl_define(&defines, "SHARES", shapes->shares);
    imcl_define(&defines, "TILE_X", shapes->tile[0]);
    imcl_define(&defines, "TILE_Y", shapes->tile[1]);
    imcl_define(&defines, "TILE_Z", shapes->tile[2]);
    imcl_kernel kernel = {"#include \"imcl/label/seams.cl\"\n#include \"imcl/label/count.cl\"",
                          defines.text, "join_tiles"};
    const imcl_arg join_args[] = {
        imcl_arg_image(job->mask, IMCL_READ), grid_arg(job),
        imcl_arg_buffer(job->runs),           imcl_arg_buffer(job->parents),
        imcl_arg_buffer(job->marks),          imcl_arg_buffer(job->tally)};
    IMCL_TRY(imcl_launch_groups(job->context, &kernel, shapes->tiles, shapes->group, join_args,
                                IMCL_COUNT(join_args)));
    kernel.name = "join_seams";
    if (shapes->seam_items)
        IMCL_TRY(imcl_launch_items(job->context, &kernel, shapes->seam_items, join_args,
                                   IMCL_COUNT(join_args) - 1));
    kernel.name = "count_roots";
    const imcl_arg count_args[] = {grid_arg(job), imcl_arg_buffer(job->parents),
                                   imcl_arg_buffer(job->marks), imcl_arg_buffer(job->tally)};
    return imcl_launch_groups(job->context, &kernel, shapes->chunks, shapes->group, count_args,
                              IMCL_COUNT(count_args));
}

static imcl_status rank_firsts(label_job *job) {
    enum { FOREST_ARGS = 6 };
    imcl_context *context = job->context;
    const int64_t voxels = imcl_layout_pixels(&job->mask->layout), words = job->plan.grid.words;
    const int64_t bitmap_words = imcl_divide_up(voxels, IMCL_WORD_BITS);
    IMCL_TRY(imcl_scratch(context, (size_t)bitmap_words * sizeof(cl_uint), &job->firsts));
    IMCL_TRY(imcl_scratch(context, (size_t)bitmap_words * sizeof(cl_uint), &job->firsts_before));
    const imcl_defines defines = shared_defines(job);
    imcl_kernel kernel = {"#include \"imcl/label/turned.cl\"", defines.text, "forget_firsts"};
    imcl_arg args[] = {grid_arg(job),
                       imcl_arg_buffer(job->runs),
                       imcl_arg_buffer(job->parents),
                       imcl_arg_buffer(job->marks),
                       imcl_arg_buffer(job->firsts),
                       imcl_arg_buffer(job->firsts_before),
                       imcl_arg_u32((uint32_t)bitmap_words)};
    IMCL_TRY(imcl_launch_items(context, &kernel, words, args, FOREST_ARGS + 1));
    kernel.name = "find_firsts";
    args[FOREST_ARGS] = imcl_arg_image(job->mask, IMCL_READ);
    IMCL_TRY(imcl_launch_items(context, &kernel, words, args, FOREST_ARGS + 1));
    kernel.name = "mark_firsts";
    IMCL_TRY(imcl_launch_items(context, &kernel, words, args, FOREST_ARGS));
    return imcl_scan(context, job->firsts_before, bitmap_words, NULL);
}

// The plan's axis along which the output's memory runs.
static int nearest_axis(const label_job *job) {
    const imcl_layout layout = imcl_image_device_layout(job->labels);
    int order[4], nearest = job->plan.axis_count ? job->plan.axis_count - 1 : 0;
    imcl_layout_order(&layout, order);
    while (nearest > 0 && job->plan.axes[nearest] != order[0])
        nearest--;
    return nearest;
}

// Across a narrow image, a GPU's neighbouring items go on to the words' next voxels.
static void define_painting_order(const label_job *job, imcl_defines *defines) {
    enum { NARROW = 16 };
    const int nearest = nearest_axis(job);
    const int64_t across = (int64_t)job->plan.grid.size[1] * job->plan.grid.size[2];
    int abreast = 1, span = job->shapes.span;
    if (nearest && job->shapes.group > 1 && across <= NARROW) {
        abreast = imcl_power_of_two(across, job->shapes.paint_words);
        span = 1;
    } else if (nearest) {
        abreast = job->shapes.paint_words;
        span = (int)imcl_min(span, 4);
    }
    imcl_define(defines, "NEAREST", nearest);
    imcl_define(defines, "ABREAST", abreast);
    imcl_define(defines, "SPAN", span);
}

// It sends the count to the mailbox, if there is one.
static imcl_status paint(const label_job *job, cl_mem mailbox) {
    const imcl_label_shapes *shapes = &job->shapes;
    imcl_defines defines = shared_defines(job);
    imcl_define_type(&defines, "LABEL", imcl_type_bits(job->labels->layout.type));
    imcl_define(&defines, "WORD_VOXELS", job->plan.word_voxels);
    imcl_define(&defines, "PAINT_WORDS", shapes->paint_words);
    define_painting_order(job, &defines);
    const imcl_kernel kernel = {"#include \"imcl/label/paint.cl\"", defines.text, "paint_labels"};
    const imcl_arg args[] = {grid_arg(job),
                             imcl_arg_buffer(job->runs),
                             imcl_arg_buffer(job->parents),
                             imcl_arg_buffer(job->marks),
                             imcl_arg_buffer(job->tally),
                             imcl_arg_buffer(job->firsts),
                             imcl_arg_buffer(job->firsts_before),
                             imcl_arg_image(job->labels, IMCL_DISCARD),
                             imcl_arg_buffer(mailbox)};
    return imcl_launch_groups(job->context, &kernel,
                              imcl_divide_up(job->plan.grid.words, shapes->paint_words),
                              shapes->group, args, IMCL_COUNT(args));
}

static imcl_status launch(label_job *job, uint64_t *count) {
    job->shapes = imcl_label_make_shapes(job->context, &job->plan);
    IMCL_TRY(borrow_memory(job));
    IMCL_TRY(find_roots(job));
    if (job->plan.is_turned)
        IMCL_TRY(rank_firsts(job));
    cl_uint found = 0;
    // Where the type may be too narrow, the count must be known before a label is overwritten.
    if (job->plan.most_components > imcl_type_max(job->labels->layout.type)) {
        IMCL_TRY(imcl_fetch_words(job->context, job->tally, 1, &found));
        if (count)
            *count = found;
        IMCL_TRY(imcl_check_count("label", found, job->labels));
        return paint(job, NULL);
    }
    if (!count)
        return paint(job, NULL);
    cl_mem mailbox = NULL;
    IMCL_TRY(imcl_mailbox(job->context, &mailbox));
    IMCL_TRY(paint(job, mailbox));
    IMCL_TRY(imcl_fetch(job->context, mailbox, sizeof found, &found));
    *count = found;
    return IMCL_OK;
}

static imcl_status label_whole(void *data, const imcl_slab *slab) {
    const imcl_labelling *wanted = data;
    imcl_image *mask = slab->parts.inputs[0];
    label_job job = {imcl_image_context(mask), mask, .labels = slab->parts.outputs[0]};
    IMCL_TRY(imcl_label_make_plan(&mask->layout, &wanted->params, &job.plan));
    IMCL_RETRY(job.context, launch(&job, wanted->count));
    return IMCL_OK;
}

static imcl_status run(imcl_image *mask, imcl_image *labels, imcl_labelling *wanted) {
    IMCL_TRY(check(mask, labels, wanted->params.connectivity));
    return imcl_schedule(
        &(imcl_divisible){{{mask}, {labels}}, wanted, label_whole, imcl_label_in_slabs});
}

imcl_status imcl_label(imcl_image *mask, imcl_image *labels, uint64_t *count,
                       const imcl_label_params *params) {
    IMCL_REQUIRE("label", mask);
    IMCL_REQUIRE("label", labels);
    imcl_labelling wanted = {.params = IMCL_LABEL_DEFAULTS};
    wanted.count = count;
    IMCL_TRY(imcl_params_merge("label", params, &wanted.params));
    imcl_context *context = imcl_image_context(mask);
    imcl_operation_begin(context, "label");
    return imcl_call_end(context, run(mask, labels, &wanted));
}
