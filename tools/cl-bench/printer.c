#include "printer.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static double voxels_per_second(const measurement *measured) {
    return (double)imcl_layout_pixels(&measured->grid) / measured->times.median;
}

static double floor_share(const measurement *measured, double copy_rate) {
    return measured->moved_bytes / (1e9 * copy_rate) / measured->times.median;
}

// Some drivers finish building only at the first launch, so this is the first call's extra time.
static double build_ms(const measurement *measured) {
    return 1e3 * fmax(measured->times.first - measured->times.median, 0);
}

static const imcl_kernel_time *kernel_at(const measurement *measured, size_t index) {
    return measured->kernels ? imcl_profile_at(measured->kernels, index) : NULL;
}

static double kernel_ms(const measurement *measured, const imcl_kernel_time *kernel) {
    return 1e3 * kernel->seconds / measured->times.calls;
}

static void table_device(const imcl_device_info *device) {
    printf("%s (%s); %s %s; imcl " IMCL_VERSION "\n\n", device->name,
           imcl_device_kind_name(device->kind), device->platform, device->driver);
}

static void table_ceiling(size_t index, const ceiling *kind, double rate) {
    (void)index;
    printf("%-26s %9.1f %-8s %s\n", kind->name, rate, kind->unit, kind->method);
}

static void table_header(void) {
    printf("\n%9s %6s %9s %6s %5s %13s %8s %-5s  %s\n", "median ms", "spread", "Mvoxel/s", "floor",
           "cost", "scratch bytes", "build ms", "check", "case");
}

static void table_result(size_t index, const char *name, const measurement *measured,
                         double copy_rate) {
    (void)index;
    char cost[32] = "";
    if (measured->cost > 0)
        snprintf(cost, sizeof cost, "%.1f", measured->cost);
    printf("%9.3f %5.1f%% %9.0f %5.1f%% %5s %13" PRIu64 " %8.0f %-5s  %s\n",
           1e3 * measured->times.median, 100 * measured->times.spread,
           1e-6 * voxels_per_second(measured), 100 * floor_share(measured, copy_rate), cost,
           measured->scratch_bytes, build_ms(measured), measured->is_right ? "ok" : "WRONG", name);
    const imcl_kernel_time *kernel = NULL;
    for (size_t i = 0; (kernel = kernel_at(measured, i)); i++)
        printf("%9.3f %63s%s\n", kernel_ms(measured, kernel), "", kernel->name);
}

static void table_end(void) {
}

const printer table_printer = {table_device, table_ceiling, table_header, table_result, table_end};

static void json_text(const char *key, const char *text) {
    printf("\"%s\": \"", key);
    for (; *text; text++) {
        if (*text == '"' || *text == '\\' || (unsigned char)*text < ' ')
            printf("\\u%04x", (unsigned)*text);
        else
            putchar(*text);
    }
    printf("\", ");
}

static void json_device(const imcl_device_info *device) {
    printf("{\"version\": \"" IMCL_VERSION "\",\n\"device\": {");
    json_text("name", device->name);
    json_text("kind", imcl_device_kind_name(device->kind));
    json_text("platform", device->platform);
    json_text("driver", device->driver);
    printf("\"compute_units\": %u},\n\"ceilings\": [", device->compute_units);
}

static void json_ceiling(size_t index, const ceiling *kind, double rate) {
    printf("%s\n  {", index ? "," : "");
    json_text("name", kind->name);
    json_text("unit", kind->unit);
    printf("\"rate\": %.6g}", rate);
}

static void json_before_cases(void) {
    printf("],\n\"cases\": [");
}

static void json_result(size_t index, const char *name, const measurement *measured,
                        double copy_rate) {
    const imcl_layout *grid = &measured->grid;
    printf("%s\n  {", index ? "," : "");
    json_text("name", name);
    if (*measured->input_path)
        json_text("input", measured->input_path);
    if (measured->cost > 0)
        printf("\"cost\": %.3g, ", measured->cost);
    for (int axis = 0; axis < grid->axes; axis++)
        printf("%s%" PRId64, axis ? ", " : "\"size\": [", grid->size[axis]);
    for (int axis = 0; axis < grid->axes; axis++)
        printf("%s%.15g", axis ? ", " : "], \"spacing\": [", grid->spacing[axis]);
    printf("], \"median_ms\": %.6g, \"spread\": %.3g, \"voxels_per_second\": %.6g, "
           "\"floor_share\": %.3g, \"scratch_bytes\": %" PRIu64 ", \"build_ms\": %.6g, "
           "\"passed\": %s, \"kernel_ms\": {",
           1e3 * measured->times.median, measured->times.spread, voxels_per_second(measured),
           floor_share(measured, copy_rate), measured->scratch_bytes, build_ms(measured),
           measured->is_right ? "true" : "false");
    const imcl_kernel_time *kernel = NULL;
    for (size_t i = 0; (kernel = kernel_at(measured, i)); i++)
        printf("%s\"%s\": %.6g", i ? ", " : "", kernel->name, kernel_ms(measured, kernel));
    printf("}}");
}

static void json_end(void) {
    printf("]}\n");
}

const printer json_printer = {json_device, json_ceiling, json_before_cases, json_result, json_end};
