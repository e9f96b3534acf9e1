#include "blas/fit.h"
#include "cases/sweep.h"
#include "check.h"
#include "common/options.h"
#include "common/report.h"
#include "printer.h"
#include "tune.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "Usage: cl-bench [OPTION]...\n"
    "Times imcl's operations on an OpenCL device, and checks each result against a reference.\n"
    "The floor column is the time to copy a case's input and outputs, as a share of its own.\n"
    "The cost is a drawn case's time for each of those bytes, over that of the tuned case.\n";

typedef struct request {
    const char *device, *filter, *list, *json, *check, *size_text, *cpu_shapes, *tune, *afresh;
    uint64_t most_voxels, draws, seed;
    imcl_layout size;
    settings settings;
} request;

static bool parse_size(const char *text, imcl_layout *grid) {
    double sizes[3] = {1, 1, 1};
    const int axes = parse_numbers(text, 'x', sizes, 3);
    bool is_valid = axes > 0 && sizes[0] * sizes[1] * sizes[2] <= 0x1p35;
    for (int axis = 0; axis < 3; axis++)
        is_valid = is_valid && sizes[axis] >= 1 && sizes[axis] == floor(sizes[axis]);
    if (!is_valid)
        return FAIL("--size needs up to 2^35 voxels, such as 300x200x100, not \"%s\"", text);
    *grid = imcl_layout_3d(IMCL_U8, (int64_t)sizes[0], (int64_t)sizes[1], (int64_t)sizes[2]);
    grid->axes = axes;
    return true;
}

static bool parse(int argc, char **argv, request *asked) {
    const char *kernels = NULL, *shrink = NULL, *sweep = NULL, *seed = NULL;
    settings *given = &asked->settings;
    const cli_option options[] = {
        DEVICE_OPTION(&asked->device),
        {"check", 0, NULL, "time nothing; verify every operation, and print a report",
         &asked->check},
        {"cpu-shapes", 0, NULL, "check with the block sizes that a CPU gets", &asked->cpu_shapes},
        {"sweep", 0, "N", "draw N cases that nobody tuned for, instead of the usual ones", &sweep},
        {"seed", 0, "N", "which cases a sweep draws; by default 1", &seed},
        {"tune", 0, NULL, "find the block sizes that suit the device, and store them",
         &asked->tune},
        {"afresh", 0, NULL, "tune from the smallest block sizes, not the built-in ones",
         &asked->afresh},
        {"filter", 0, "A,B", "only the cases whose names hold A or B", &asked->filter},
        {"list", 0, NULL, "list the cases and stop", &asked->list},
        {"size", 0, "XxYxZ", "use this size, of 1 to 3 axes, for every case", &asked->size_text},
        {"shrink", 0, "N", "halve each case until it has at most N voxels", &shrink},
        {"kernels", 0, NULL, "also give each kernel's mean time", &kernels},
        {"json", 0, NULL, "print JSON instead of a table", &asked->json},
        {"mri", 0, "FILE", "the scan; by default that of Debian's mricron-data", &given->mri_path},
        {"save-inputs", 0, "DIR", "write each case's input there as .npy", &given->input_folder},
        {0},
    };
    const int first = parse_options(argc, argv, usage, options);
    if (first < argc)
        return FAIL("\"%s\" is not an option; see --help", argv[first]);
    if (asked->check && (kernels || asked->json || given->mri_path || given->input_folder))
        return FAIL("--check does not go with --kernels, --json, --mri or --save-inputs");
    if (asked->tune && (kernels || asked->json || given->mri_path || given->input_folder ||
                        asked->check || asked->list || asked->size_text || sweep))
        return FAIL("--tune goes only with --afresh, --device, --filter and --shrink");
    if (asked->afresh && !asked->tune)
        return FAIL("--afresh needs --tune");
    if (asked->cpu_shapes && !asked->check)
        return FAIL("--cpu-shapes needs --check");
    if (shrink && asked->size_text)
        return FAIL("--shrink does not go with --size");
    if (sweep && asked->size_text)
        return FAIL("--sweep does not go with --size");
    if (seed && !sweep)
        return FAIL("--seed needs --sweep");
    if (!parse_count("shrink", shrink, 1, &asked->most_voxels) ||
        !parse_count("sweep", sweep, 1, &asked->draws) ||
        !parse_count("seed", seed, 0, &asked->seed))
        return false;
    if (asked->draws > MAX_DRAWS || asked->seed > UINT16_MAX)
        return FAIL("the limits are %d for --sweep, and %d for --seed", MAX_DRAWS, UINT16_MAX);
    if (given->mri_path && access(given->mri_path, R_OK) != 0)
        return FAIL("--mri %s: %s", given->mri_path, strerror(errno));
    if (!given->mri_path)
        given->mri_path = "/usr/share/mricron/templates/ch2better.nii.gz";
    given->times_kernels = kernels != NULL;
    return !asked->size_text || parse_size(asked->size_text, &asked->size);
}

// On a terminal each line of progress replaces the last; NULL clears it.
static void show_progress(const char *name, size_t index, size_t count) {
    fflush(stdout);
    const bool is_terminal = isatty(STDERR_FILENO);
    if (is_terminal)
        fprintf(stderr, "\r\033[K");
    if (name)
        fprintf(stderr, "[%zu/%zu] %s%c", index + 1, count, name, is_terminal ? '\r' : '\n');
}

static bool wants_ceiling(const request *asked, size_t index) {
    return !asked->check && !asked->draws && passes_filter(ceilings[index].name, asked->filter);
}

static bool run_ceilings(imcl_context *context, const request *asked, const printer *print,
                         double *copy_rate) {
    for (size_t i = 0, printed = 0; i < CEILING_COUNT; i++) {
        if (i > 0 && !wants_ceiling(asked, i))
            continue;
        if (strstr(ceilings[i].name, "sgemm") &&
            imcl_context_device(context)->max_group_size < BLAS_GROUP) {
            report("skipping %s: it needs groups of %d items", ceilings[i].name, BLAS_GROUP);
            continue;
        }
        double rate = 0;
        show_progress(ceilings[i].name, i, CEILING_COUNT);
        if (!ceilings[i].measure(context, &rate))
            return false;
        show_progress(NULL, 0, 0);
        print->ceiling(printed++, &ceilings[i], rate);
        *copy_rate = i == 0 ? rate : *copy_rate;
    }
    return true;
}

static bool run_cases(imcl_context *context, const request *asked, const selection *selected,
                      const printer *print, double copy_rate) {
    static double seconds_per_byte[MAX_CASES];
    bool all_passed = true;
    for (size_t i = 0, printed = 0; i < selected->count; i++) {
        const selected_case *chosen = &selected->cases[i];
        measurement measured;
        show_progress(chosen->name, i, selected->count);
        const bool has_run =
            measure_case(imcl_context_queue(context), chosen, &asked->settings, &measured);
        show_progress(NULL, 0, 0);
        if (has_run) {
            seconds_per_byte[i] = measured.times.median / measured.moved_bytes;
            const double tuned =
                chosen->tuned ? seconds_per_byte[chosen->tuned - selected->cases] : 0;
            measured.cost = tuned > 0 ? seconds_per_byte[i] / tuned : 0;
            print->result(printed++, chosen->name, &measured, copy_rate);
        }
        all_passed = all_passed && has_run && measured.is_right;
        imcl_profile_release(measured.kernels);
    }
    return all_passed;
}

static size_t list_names(const request *asked, const selection *selected, bool prints) {
    size_t count = 0;
    for (size_t i = 0; i < CEILING_COUNT + selected->count; i++) {
        const char *name =
            i < CEILING_COUNT ? ceilings[i].name : selected->cases[i - CEILING_COUNT].name;
        if (i < CEILING_COUNT && !wants_ceiling(asked, i))
            continue;
        count++;
        if (prints)
            puts(name);
    }
    return count;
}

static bool run(imcl_context *context, const request *asked) {
    static selection selected;
    const imcl_device_info *device = imcl_context_device(context);
    const wishes wanted = {asked->check != NULL, asked->size_text ? &asked->size : NULL,
                           (int64_t)asked->most_voxels, asked->filter, asked->settings.mri_path};
    if (asked->tune)
        return tune(context, &wanted, asked->afresh != NULL);
    if (asked->draws)
        draw_cases(device, &wanted, (int)asked->draws, (unsigned)asked->seed, &selected);
    else
        select_cases(device, &wanted, &selected);
    if (list_names(asked, &selected, asked->list != NULL) == 0)
        return asked->filter ? FAIL("no case matches \"%s\"; see --list", asked->filter)
                             : FAIL("the device can run none of the drawn cases");
    if (asked->list)
        return true;
    if (asked->check)
        return check_cases(context, &selected);

    const printer *print = asked->json ? &json_printer : &table_printer;
    double copy_rate = 0;
    print->device(device);
    const bool has_ceilings = run_ceilings(context, asked, print, &copy_rate);
    print->before_cases();
    const bool passed = has_ceilings && run_cases(context, asked, &selected, print, copy_rate);
    print->end();
    ceilings_release();
    return passed;
}

int main(int argc, char **argv) {
    program_name = "cl-bench";
    request asked = {.seed = 1};
    if (!parse(argc, argv, &asked))
        return EXIT_USAGE;
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    params.device = asked.device;
    params.shapes = asked.cpu_shapes ? IMCL_SHAPES_CPU : IMCL_SHAPES_AUTO;
    params.profile = asked.settings.times_kernels;
    params.log =
        asked.check ? report_warnings : NULL; // a check tries the compiler, so has no cache
    imcl_context *context = NULL;
    const bool passed = succeeded(imcl_context_create(&params, &context)) && run(context, &asked);
    imcl_context_release(context);
    return exit_code(passed);
}
