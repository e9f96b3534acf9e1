#include "common/options.h"
#include "common/report.h"
#include "imcl/device.h"
#include "verbs.h"

#include <stdio.h>
#include <stdlib.h>

static const char usage[] = "Usage: imcl devices [OPTION]...\n"
                            "Lists the OpenCL devices. A star marks the one that would be used.\n";

static void print_device(const imcl_device_info *device, size_t index, bool is_chosen) {
    printf("%c %zu: %s (%s), %u units, %.1f GiB, %s; %s %s\n", is_chosen ? '*' : ' ', index,
           device->name, imcl_device_kind_name(device->kind), device->compute_units,
           (double)device->memory_bytes / 0x1p30, device->has_fp64 ? "fp64" : "no fp64",
           device->platform, device->driver);
}

int run_devices(int argc, char **argv) {
    const char *selector = NULL;
    const cli_option options[] = {DEVICE_OPTION(&selector), {0}};
    if (parse_options(argc, argv, usage, options) != argc) {
        report("devices takes no input");
        return EXIT_USAGE;
    }
    imcl_device_list *list = NULL;
    if (!succeeded(imcl_device_list_create(&list)))
        return EXIT_FAILURE;
    size_t chosen = SIZE_MAX;
    const imcl_status status = imcl_device_list_select(list, selector, &chosen);
    for (size_t i = 0; i < imcl_device_list_count(list); i++)
        print_device(imcl_device_list_at(list, i), i, i == chosen);
    imcl_device_list_release(list);
    return exit_code(succeeded(status));
}
