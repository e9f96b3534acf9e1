#include "ops/check.h"
#include "ops/regions/table.h"
#include "ops/tuning.h"
#include "runtime/host_memory.h"
#include "runtime/transfer.h"

#include <stdlib.h>

struct imcl_statistics {
    imcl_fields fields;
    double voxel_size;
    size_t count;
    uint32_t records[];
};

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

static imcl_status fetch_records(const imcl_region_table *table, size_t bytes, uint32_t *records) {
    cl_mem buffer = NULL;
    IMCL_TRY(imcl_scratch(table->context, bytes, &buffer));
    const imcl_kernel kernel = {"#include \"imcl/regions/report.cl\"", table->defines.text,
                                "report_regions"};
    const imcl_arg args[] = {imcl_arg_buffer(table->words), imcl_arg_u32(table->capacity),
                             imcl_arg_buffer(table->order), imcl_arg_u32(table->count),
                             imcl_arg_buffer(buffer)};
    IMCL_TRY(imcl_launch_items(table->context, &kernel, table->count, args, IMCL_COUNT(args)));
    return imcl_fetch(table->context, buffer, bytes, records);
}

static imcl_status run(imcl_image *labels, imcl_image *values, unsigned measures,
                       imcl_statistics **statistics) {
    imcl_region_table table;
    IMCL_TRY(check(labels, values, measures));
    IMCL_TRY(imcl_region_table_fill("statistics", labels, values, measures, &table));

    const size_t bytes = table.count * sizeof(uint32_t) * (size_t)table.fields.record_words;
    imcl_statistics *made = *statistics = imcl_allocate_result(sizeof *made + bytes);
    if (!made)
        return IMCL_FAIL_HOST_MEMORY(bytes);
    *made = (imcl_statistics){table.fields, 1, table.context->prepare_depth ? 0 : table.count};
    for (int axis = 0; axis < labels->layout.axes; axis++)
        made->voxel_size *= labels->layout.spacing[axis];
    return bytes ? fetch_records(&table, bytes, made->records) : IMCL_OK;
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
    imcl_statistics *made = NULL;
    imcl_call_begin(context, IMCL_CALL_RUN);
    const imcl_status status = imcl_call_end(context, run(labels, values, chosen.measures, &made));
    if (status == IMCL_OK)
        *statistics = made;
    else
        imcl_statistics_release(made);
    return status;
}

void imcl_statistics_release(imcl_statistics *statistics) {
    free(statistics);
}

size_t imcl_statistics_count(const imcl_statistics *statistics) {
    return statistics->count;
}

imcl_region imcl_statistics_at(const imcl_statistics *statistics, size_t index) {
    if (index >= statistics->count)
        return (imcl_region){0};
    const imcl_fields *fields = &statistics->fields;
    imcl_region region =
        imcl_decode_record(fields, statistics->records + index * (size_t)fields->record_words);
    region.size = (double)region.count * statistics->voxel_size;
    return region;
}
