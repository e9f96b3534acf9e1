#include "check.h"
#include "cases/workload.h"
#include "common/clock.h"
#include "common/report.h"
#include "printer.h"

#include <inttypes.h>
#include <stdio.h>

void report_warnings(void *user, imcl_log_level level, const char *message) {
    (void)user;
    if (level == IMCL_LOG_WARNING)
        printf("note: %s\n", message);
}

// The name goes out first, so that a report which ends in a crash or a hang says where.
static bool check_case(imcl_context *context, const selected_case *chosen) {
    printf("%-50s ", chosen->name);
    fflush(stdout);
    workload work;
    const bool has_run = workload_draw(chosen, NULL, &work) && workload_open(&work, context) &&
                         succeeded(workload_run(&work)) && succeeded(imcl_finish(context));
    const bool is_right = has_run && workload_fetch(&work) && workload_is_right(&work);
    if (has_run)
        printf("%-6s %016" PRIx64 "\n", is_right ? "ok" : "WRONG", workload_digest(&work));
    else
        printf("FAILED %s\n", imcl_last_error());
    workload_release(&work);
    return is_right;
}

static void print_tuned_sizes(imcl_context *context) {
    imcl_block_size size;
    for (size_t i = 0; imcl_block_size_at(context, i, &size); i++)
        if (size.value != size.built_in)
            printf("%s is tuned to %d\n", size.name, size.value);
}

bool check_cases(imcl_context *context, const selection *selected) {
    const imcl_device_info *device = imcl_context_device(context);
    const double start = seconds_now();
    table_printer.device(device);
    printf("%u units; %zu items and %zu bytes of local memory in a group; %.1f GiB, %.1f in a "
           "buffer; %s\n",
           device->compute_units, device->max_group_size, device->local_bytes,
           (double)device->memory_bytes / 0x1p30, (double)device->max_buffer_bytes / 0x1p30,
           device->has_fp64 ? "fp64" : "no fp64");
    print_tuned_sizes(context);
    printf("\n%-50s %-6s %s\n", "case", "check", "digest");
    size_t passed = 0;
    for (size_t i = 0; i < selected->count; i++)
        passed += check_case(context, &selected->cases[i]);
    printf("\n%zu of %zu cases passed in %.0f s, with %" PRIu64 " programs.\n", passed,
           selected->count, seconds_now() - start, imcl_context_usage(context).programs);
    return passed == selected->count;
}
