#include "ops/scan.h"
#include "ops/defines.h"
#include "ops/tuning.h"
#include "runtime/transfer.h"

// Each group adds up the parts before its own, so there must not be many.
enum { MAX_PARTS = 1024, EACH = 8 };

typedef struct scan_job {
    cl_mem elements;
    imcl_type type;
    int64_t count;
    bool is_list;
    cl_mem results, total;
} scan_job;

static imcl_status scan(imcl_context *context, const scan_job *job) {
    const imcl_tuning tuning = imcl_tuning_for(context);
    const int group = tuning.tile_group;
    const int64_t steps = imcl_divide_up(job->count, (int64_t)group * EACH);
    const int64_t least_rounds = imcl_divide_up(tuning.chunk, group);
    const int64_t rounds =
        imcl_min(steps, imcl_max(imcl_divide_up(steps, MAX_PARTS), least_rounds));
    const int64_t part_count = imcl_divide_up(steps, rounds);
    cl_mem parts = NULL;
    IMCL_TRY(imcl_scratch(context, (size_t)part_count * sizeof(cl_uint), &parts));

    imcl_defines defines = {""};
    imcl_define_type(&defines, "ELEMENT", job->type);
    imcl_define(&defines, "IS_LIST", job->is_list);
    imcl_define(&defines, "GROUP", group);
    imcl_define(&defines, "EACH", EACH);
    imcl_kernel kernel = {"#include \"imcl/scan.cl\"", defines.text, "sum_parts"};
    const imcl_arg args[] = {imcl_arg_buffer(job->elements), imcl_arg_i64(job->count),
                             imcl_arg_u32((uint32_t)rounds), imcl_arg_buffer(parts),
                             imcl_arg_buffer(job->results),  imcl_arg_buffer(job->total)};
    if (part_count > 1)
        IMCL_TRY(imcl_launch_groups(context, &kernel, part_count - 1, group, args, 4));
    kernel.name = "scan_parts";
    return imcl_launch_groups(context, &kernel, part_count, group, args, IMCL_COUNT(args));
}

static imcl_status run(imcl_context *context, const scan_job *job) {
    IMCL_RETRY(context, scan(context, job));
    return IMCL_OK;
}

imcl_status imcl_scan(imcl_context *context, cl_mem numbers, int64_t count, cl_mem total) {
    return run(context, &(scan_job){numbers, IMCL_U32, count, false, numbers, total});
}

imcl_status imcl_list(imcl_context *context, cl_mem elements, imcl_type type, int64_t count,
                      cl_mem indices, cl_mem total) {
    return run(context, &(scan_job){elements, type, count, true, indices, total});
}

imcl_status imcl_fetch_total(imcl_context *context, cl_mem total, uint32_t *count) {
    IMCL_TRY(imcl_fetch(context, total, sizeof *count, count));
    *count = context->prepare_depth ? 1 : *count;
    return IMCL_OK;
}
