#include "tune.h"
#include "cases/workload.h"
#include "check.h"
#include "common/report.h"
#include "descent.h"
#include "printer.h"

#include <math.h>
#include <stdio.h>

enum { SMALL_DEVICE_VOXELS = 1 << 23 };

static const struct {
    const operation *operation;
    bench_case spec;
} samples[] = {
    {&distance_operation, {{384, 320, 288}, PICTURE_BLOBS, ""}},
    {&distance_operation, {{4096, 3072}, PICTURE_BLOBS, ""}},
    {&distance_operation, {{256, 288, 224}, PICTURE_BALL, "spacing"}},
    {&label_operation, {{6144, 5120}, PICTURE_BLOBS, "diagonal"}},
    {&label_operation, {{320, 288, 256}, PICTURE_NOISE, ""}},
    {&statistics_operation, {{6144, 5120}, PICTURE_BLOBS, "all"}},
    {&gaussian_operation, {{384, 288, 256}, PICTURE_NOISE, "sigma4"}},
    {&gaussian_operation, {{6144, 4096}, PICTURE_NOISE, "sigma4"}},
    {&fusion_operation, {{3840, 2160}, PICTURE_SCENE, "3-frames"}},
    {&lookup_operation, {{16777216}, PICTURE_NOISE, "side64"}},
    {&lookup_operation, {{33554432}, PICTURE_NOISE, "side200"}},
    {&lut_operation, {{3840, 2160}, PICTURE_SCENE, "u8-side33"}},
    {&resample_operation, {{320, 288, 256}, PICTURE_NOISE, "zoom"}},
};

typedef struct trial {
    selected_case chosen;
    workload work;
    bool has_digest;
    uint64_t digest; // of the latest result that was found right
    double first_seconds, built_in_seconds;
} trial;

typedef struct search {
    imcl_context *context;
    const char *filter;
    trial trials[COUNT(samples)];
    size_t count;
} search;

static bool is_right(trial *own) {
    if (!workload_fetch(&own->work))
        return false;
    const uint64_t digest = workload_digest(&own->work);
    if (!(own->has_digest && digest == own->digest) && !workload_is_right(&own->work))
        return false;
    own->digest = digest;
    return own->has_digest = true;
}

// It is infinite if the case fails or is wrong.
static double seconds_for(imcl_context *context, trial *own) {
    timing times;
    const bool has_passed = workload_open(&own->work, context) &&
                            time_calls(context, workload_call, &own->work, &times) && is_right(own);
    workload_close(&own->work);
    return has_passed ? times.median : INFINITY;
}

// The geometric mean over the job's cases.
static double seconds_for_job(void *state, const char *job) {
    search *all = state;
    double logs = 0, count = 0;
    for (trial *own = all->trials; own < all->trials + all->count; own++) {
        if (!*job || !strcmp(job, own->chosen.operation->name)) {
            logs += log(seconds_for(all->context, own));
            count++;
        }
    }
    return exp(logs / count);
}

static bool draw_trials(search *all, wishes wanted) {
    const imcl_device_info *device = imcl_context_device(all->context);
    if (!wanted.most_voxels && device->kind != IMCL_DEVICE_DISCRETE_GPU)
        wanted.most_voxels = SMALL_DEVICE_VOXELS;
    for (size_t i = 0; i < COUNT(samples); i++) {
        if (!passes_filter(samples[i].operation->name, all->filter))
            continue;
        trial *own = &all->trials[all->count++];
        own->chosen = fitted_case(samples[i].operation, &samples[i].spec, device, &wanted);
        name_case(&own->chosen);
        if (!workload_draw(&own->chosen, NULL, &own->work))
            return false;
    }
    return all->count || FAIL("no job matches \"%s\"; they are distance, label, statistics, "
                              "gaussian, fusion, lookup, lut and resample",
                              all->filter);
}

static bool search_and_print(search *all, bool is_afresh) {
    trial *const end = all->trials + all->count;
    const descent sizes = {all->context, all->filter, seconds_for_job, all};
    descent_start(&sizes, false);
    for (trial *own = all->trials; own < end; own++)
        if (isinf(own->built_in_seconds = seconds_for(all->context, own)))
            return false;
    descent_start(&sizes, is_afresh);
    for (trial *own = all->trials; own < end; own++)
        own->first_seconds = is_afresh ? seconds_for(all->context, own) : own->built_in_seconds;
    descent_run(&sizes);

    bool all_passed = true;
    printf("\n%11s %9s %9s  case\n", "built-in ms", "start ms", "tuned ms");
    for (trial *own = all->trials; own < end; own++) {
        const double seconds = seconds_for(all->context, own);
        printf("%11.3f %9.3f %9.3f  %s\n", 1e3 * own->built_in_seconds, 1e3 * own->first_seconds,
               1e3 * seconds, own->chosen.name);
        all_passed = all_passed && isfinite(seconds);
    }
    printf("\n");
    return all_passed;
}

// The winners meet other sizes, types and options before they are stored.
static bool pass_the_checks(imcl_context *context, wishes wanted) {
    static selection checks;
    wanted.are_checks = true;
    select_cases(imcl_context_device(context), &wanted, &checks);
    return check_cases(context, &checks);
}

bool tune(imcl_context *context, const wishes *wanted, bool is_afresh) {
    char folder[4096];
    if (!imcl_user_folder(IMCL_FOLDER_TUNING, folder, sizeof folder))
        return FAIL("--tune needs a folder to store its results: set IMCL_TUNING");
    search all = {context, wanted->filter, .count = 0};
    const bool has_trials = draw_trials(&all, *wanted);
    if (has_trials)
        table_printer.device(imcl_context_device(context));
    const bool has_winners = has_trials && search_and_print(&all, is_afresh);
    for (size_t i = 0; i < all.count; i++)
        workload_release(&all.trials[i].work);
    if (!has_winners || !pass_the_checks(context, *wanted))
        return has_trials && FAIL("nothing was stored, since a case failed");
    if (!succeeded(imcl_block_sizes_save(context)))
        return false;
    printf("The block sizes are stored in %s.\n", folder);
    return true;
}
