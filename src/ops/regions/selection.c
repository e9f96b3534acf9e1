#include "imcl/selection.h"
#include "ops/check.h"
#include "ops/detach.h"
#include "ops/regions/table.h"
#include "ops/scan.h"
#include "ops/sort.h"
#include "ops/tuning.h"
#include "runtime/mailbox.h"
#include "runtime/transfer.h"

typedef struct selection_job {
    imcl_image *labels, *selected;
    imcl_image *copy; // of the labels, or NULL
    imcl_select_params params;
    imcl_region_table table;
    cl_mem stays, shortfalls, ranking, indices, total;
} selection_job;

static imcl_status check(const selection_job *job) {
    const imcl_type from = job->labels->layout.type, to = job->selected->layout.type;
    IMCL_TRY(imcl_check_labels("selection", job->labels));
    IMCL_TRY(imcl_check_output("selection", "output", job->selected, job->labels, 1));
    IMCL_TRY(imcl_check_integer("selection", "output", job->selected));
    if (!job->params.renumber && from != to)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT,
                         "selection: output is %s; without renumbering it must be %s, as input is",
                         imcl_type_name(to), imcl_type_name(from));
    return IMCL_OK;
}

static imcl_status borrow_memory(selection_job *job) {
    imcl_context *context = job->table.context;
    const size_t count = job->table.count;
    IMCL_TRY(imcl_scratch(context, job->table.capacity * sizeof(cl_uint), &job->indices));
    IMCL_TRY(imcl_scratch(context, count * sizeof(cl_ulong), &job->shortfalls));
    IMCL_TRY(imcl_scratch(context, count * sizeof(cl_uint), &job->ranking));
    IMCL_TRY(imcl_scratch(context, count * sizeof(cl_uint), &job->stays));
    return imcl_mailbox(context, &job->total);
}

static imcl_kernel kernel_named(const selection_job *job, const char *name) {
    return (imcl_kernel){"#include \"imcl/regions/select.cl\"", job->table.defines.text, name};
}

static imcl_status judge(const selection_job *job) {
    const imcl_region_table *table = &job->table;
    const imcl_kernel kernel = kernel_named(job, "judge_labels");
    const imcl_arg args[] = {imcl_arg_buffer(table->words),
                             imcl_arg_u32(table->capacity),
                             imcl_arg_buffer(table->order),
                             imcl_arg_u32(table->count),
                             imcl_arg_image(job->labels, IMCL_READ),
                             imcl_arg_bytes(&job->params.min_voxels, sizeof(cl_ulong)),
                             imcl_arg_bytes(&job->params.max_voxels, sizeof(cl_ulong)),
                             imcl_arg_buffer(job->stays),
                             imcl_arg_buffer(job->shortfalls),
                             imcl_arg_buffer(job->ranking),
                             imcl_arg_buffer(job->indices)};
    return imcl_launch_items(table->context, &kernel, table->count, args, IMCL_COUNT(args));
}

static imcl_status keep_largest(selection_job *job) {
    const imcl_region_table *table = &job->table;
    const uint64_t wanted = job->params.keep_largest;
    if (wanted == UINT64_MAX || (wanted >= table->count && !table->context->prepare_depth))
        return IMCL_OK;
    IMCL_TRY(imcl_sort(table->context, job->shortfalls, IMCL_U64,
                       (uint64_t)imcl_layout_pixels(&job->labels->layout), table->count,
                       &job->ranking));
    const imcl_kernel kernel = kernel_named(job, "drop_smaller");
    const imcl_arg args[] = {imcl_arg_buffer(job->ranking),  imcl_arg_buffer(table->order),
                             imcl_arg_u32((uint32_t)wanted), imcl_arg_u32(table->count),
                             imcl_arg_buffer(job->stays),    imcl_arg_buffer(job->indices)};
    return imcl_launch_items(table->context, &kernel, table->count, args, IMCL_COUNT(args));
}

static imcl_status find_count(const selection_job *job, uint64_t *count) {
    cl_uint staying = 0;
    if (job->table.count)
        IMCL_TRY(imcl_fetch(job->table.context, job->total, sizeof staying, &staying));
    *count = staying;
    return IMCL_OK;
}

// The kernel takes whatever group it gets.
static imcl_status repaint(const selection_job *job) {
    const imcl_region_table *table = &job->table;
    const imcl_kernel kernel = kernel_named(job, "repaint_labels");
    const imcl_arg args[] = {
        imcl_arg_buffer(table->words),          imcl_arg_u32(table->capacity),
        imcl_arg_buffer(job->indices),          imcl_arg_buffer(job->stays),
        imcl_arg_i32(job->params.renumber),     imcl_arg_u32(table->patch_bits),
        imcl_arg_image(job->labels, IMCL_READ), imcl_arg_image(job->selected, IMCL_DISCARD)};
    return imcl_launch_groups(table->context, &kernel, table->patches,
                              imcl_tuning_for(table->context).tile_group, args, IMCL_COUNT(args));
}

static imcl_status run(selection_job *job, uint64_t *count) {
    IMCL_TRY(check(job));
    IMCL_TRY(imcl_detach(&job->labels, job->selected, &job->copy));
    IMCL_TRY(imcl_region_table_fill("selection", job->labels, NULL,
                                    job->params.drop_edge ? IMCL_MEASURE_BOX : 0, &job->table));
    imcl_define_type(&job->table.defines, "OUTPUT", imcl_type_bits(job->selected->layout.type));
    IMCL_TRY(borrow_memory(job));
    if (job->table.count) {
        IMCL_TRY(judge(job));
        IMCL_TRY(keep_largest(job));
        IMCL_TRY(imcl_scan(job->table.context, job->stays, job->table.count, job->total));
    }
    // Where the type may be too narrow, the count must be known before a label is overwritten.
    const bool may_overflow =
        job->params.renumber && job->table.count > imcl_type_max(job->selected->layout.type);
    if (may_overflow) {
        uint64_t staying = 0;
        IMCL_TRY(find_count(job, &staying));
        if (count)
            *count = staying;
        IMCL_TRY(imcl_check_count("selection", staying, job->selected));
    }
    IMCL_RETRY(job->table.context, repaint(job));
    return count && !may_overflow ? find_count(job, count) : IMCL_OK;
}

imcl_status imcl_select_labels(imcl_image *labels, imcl_image *selected, uint64_t *count,
                               const imcl_select_params *params) {
    IMCL_REQUIRE("selection", labels);
    IMCL_REQUIRE("selection", selected);
    selection_job job = {.labels = labels, .selected = selected, .params = IMCL_SELECT_DEFAULTS};
    IMCL_TRY(imcl_params_merge("selection", params, &job.params));
    imcl_context *context = imcl_image_context(labels);
    imcl_operation_begin(context, "selection");
    const imcl_status status = run(&job, count);
    imcl_image_release(job.copy);
    return imcl_call_end(context, status);
}
