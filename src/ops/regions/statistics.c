#include "ops/check.h"
#include "ops/regions/table.h"
#include "ops/tuning.h"
#include "runtime/mailbox.h"
#include "runtime/slabs.h"
#include "runtime/transfer.h"

#include <stdlib.h>

// It holds either the device's records, or regions that were merged from slabs.
struct imcl_statistics {
    imcl_fields fields;
    double voxel_size;
    size_t count, room;
    uint32_t *records;
    imcl_region *regions;
};

typedef struct statistics_job {
    unsigned measures;
    imcl_statistics *made;
} statistics_job;

static imcl_status check(const imcl_image *labels, const imcl_image *values, unsigned measures) {
    IMCL_TRY(imcl_check_labels("statistics", labels));
    if (measures & ~(unsigned)IMCL_MEASURE_ALL)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT,
                         "statistics: measures is %#x, which has unknown flags", measures);
    if (!values)
        return IMCL_OK;
    IMCL_TRY(imcl_check_beside("statistics", "values", values, labels, IMCL_READ));
    return imcl_check_input("statistics", "values", values);
}

static imcl_status fetch_records(const imcl_region_table *table, imcl_statistics *made) {
    const size_t bytes = table->count * sizeof(uint32_t) * (size_t)table->fields.record_words;
    cl_mem buffer = NULL;
    IMCL_TRY(imcl_mailbox_or_scratch(table->context, bytes, &buffer));
    const imcl_kernel kernel = {"#include \"imcl/regions/report.cl\"", table->defines.text,
                                "report_regions"};
    const imcl_arg args[] = {imcl_arg_buffer(table->words), imcl_arg_u32(table->capacity),
                             imcl_arg_buffer(table->order), imcl_arg_u32(table->count),
                             imcl_arg_buffer(buffer)};
    IMCL_TRY(imcl_launch_items(table->context, &kernel, table->count, args, IMCL_COUNT(args)));
    return imcl_fetch_new(table->context, buffer, bytes, (void **)&made->records);
}

static void forget(imcl_statistics *statistics) {
    free(statistics->records);
    free(statistics->regions);
    statistics->records = NULL;
    statistics->regions = NULL;
    statistics->count = statistics->room = 0;
}

static imcl_status measure(void *data, const imcl_slab *slab) {
    const statistics_job *job = data;
    imcl_region_table table;
    forget(job->made);
    IMCL_TRY(imcl_region_table_fill("statistics", slab->parts.inputs[0], slab->parts.inputs[1],
                                    job->measures, &table));
    job->made->fields = table.fields;
    job->made->count = table.context->prepare_depth ? 0 : table.count;
    return table.count ? fetch_records(&table, job->made) : IMCL_OK;
}

// Merging first keeps the memory to the labels, however many slabs each one reaches.
static imcl_status make_room(imcl_statistics *all, size_t more, imcl_type type) {
    if (all->count + more <= all->room)
        return IMCL_OK;
    all->count = imcl_regions_merge(all->regions, all->count, type);
    const size_t room = 2 * all->count + more;
    imcl_region *grown = realloc(all->regions, room * sizeof *grown);
    if (!grown)
        return IMCL_FAIL_HOST_MEMORY(room * sizeof *grown);
    all->regions = grown;
    all->room = room;
    return IMCL_OK;
}

static imcl_status add_slab(void *data, const imcl_slab *slab) {
    const statistics_job *job = data;
    imcl_statistics part = {0}, *all = job->made;
    imcl_status status = measure(&(statistics_job){job->measures, &part}, slab);
    if (status == IMCL_OK)
        status = make_room(all, part.count, slab->parts.inputs[0]->layout.type);
    for (size_t i = 0; status == IMCL_OK && i < part.count; i++) {
        imcl_region *region = &all->regions[all->count++];
        *region = imcl_statistics_at(&part, i);
        for (int axis = 0; axis < 3; axis++) {
            const int64_t shift = job->measures & IMCL_MEASURE_BOX ? slab->origin[axis] : 0;
            region->first[axis] += shift;
            region->last[axis] += shift;
            region->centroid[axis] += (double)slab->origin[axis];
        }
    }
    forget(&part);
    return status;
}

static imcl_status measure_in_slabs(void *data, const imcl_operands *images) {
    imcl_statistics *all = ((statistics_job *)data)->made;
    forget(all);
    IMCL_TRY(imcl_sweep_run(&(imcl_sweep){*images, .step = add_slab, data}));
    all->count = imcl_regions_merge(all->regions, all->count, images->inputs[0]->layout.type);
    return IMCL_OK;
}

static imcl_status run(imcl_image *labels, imcl_image *values, statistics_job *job) {
    IMCL_TRY(check(labels, values, job->measures));
    if (!(job->made = calloc(1, sizeof *job->made)))
        return IMCL_FAIL_HOST_MEMORY(sizeof *job->made);
    job->made->voxel_size = 1;
    for (int axis = 0; axis < labels->layout.axes; axis++)
        job->made->voxel_size *= labels->layout.spacing[axis];
    return imcl_schedule(
        &(imcl_divisible){{{labels, values}, {NULL}}, job, measure, measure_in_slabs});
}

imcl_status imcl_measure_labels(imcl_image *labels, imcl_image *values,
                                imcl_statistics **statistics,
                                const imcl_statistics_params *params) {
    IMCL_REQUIRE("statistics", statistics);
    *statistics = NULL;
    IMCL_REQUIRE("statistics", labels);
    imcl_statistics_params chosen = IMCL_STATISTICS_DEFAULTS;
    IMCL_TRY(imcl_params_merge("statistics", params, &chosen));
    imcl_context *context = imcl_image_context(labels);
    statistics_job job = {chosen.measures, NULL};
    imcl_operation_begin(context, "statistics");
    const imcl_status status = imcl_call_end(context, run(labels, values, &job));
    if (status == IMCL_OK)
        *statistics = job.made;
    else
        imcl_statistics_release(job.made);
    return status;
}

void imcl_statistics_release(imcl_statistics *statistics) {
    if (statistics)
        forget(statistics);
    free(statistics);
}

size_t imcl_statistics_count(const imcl_statistics *statistics) {
    return statistics->count;
}

imcl_region imcl_statistics_at(const imcl_statistics *statistics, size_t index) {
    if (index >= statistics->count)
        return (imcl_region){0};
    const imcl_fields *fields = &statistics->fields;
    imcl_region region = statistics->regions
                             ? statistics->regions[index]
                             : imcl_decode_record(fields, statistics->records +
                                                              index * (size_t)fields->record_words);
    region.size = (double)region.count * statistics->voxel_size;
    return region;
}
