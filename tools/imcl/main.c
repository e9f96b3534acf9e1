#include "common/options.h"
#include "common/progress.h"
#include "common/report.h"
#include "verbs.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *purpose;
} verbs[] = {
    {"close", run_close, "fill a mask's narrow gaps"},
    {"compare", run_compare, "score two masks, or two grey images"},
    {"convert", run_convert, "write an image in another format or type"},
    {"devices", run_devices, "list the OpenCL devices"},
    {"dilate", run_dilate, "add a margin to a mask"},
    {"distance", run_distance, "the exact Euclidean distance transform"},
    {"erode", run_erode, "take a margin off a mask"},
    {"fill", run_fill, "fill a mask's holes"},
    {"fuse", run_fuse, "exposure fusion of a bracket of pictures"},
    {"gaussian", run_gaussian, "Gaussian smoothing and derivatives"},
    {"grow", run_grow, "grow labels up to a distance"},
    {"info", run_info, "print an image's size, type and place in space"},
    {"label", run_label, "connected components, their statistics and outlines"},
    {"lut", run_lut, "apply a colour LUT to a picture or to raw video"},
    {"maxima", run_maxima, "local maxima, as seeds"},
    {"open", run_open, "remove a mask's thin parts"},
    {"resample", run_resample, "change a volume's voxel size"},
    {"segment", run_segment, "find, split and measure nuclei, in a file or a folder"},
    {"threshold", run_threshold, "make a mask by a range of values, or by Otsu's method"},
    {"watershed", run_watershed, "flood an image from seeds"},
};

int main(int argc, char **argv) {
    // --device, which every verb takes, may come before the verb.
    int at = 1;
    if (at < argc && !strncmp(argv[at], "--device", strlen("--device")))
        at += strchr(argv[at], '=') ? 1 : 2;
    for (size_t i = 0; at < argc && i < COUNT(verbs); i++) {
        if (!strcmp(argv[at], verbs[i].name)) {
            memmove(argv + at, argv + at + 1, (size_t)(argc - at) * sizeof *argv);
            progress_start();
            return verbs[i].run(argc - 1, argv);
        }
    }
    if (at < argc && argv[at][0] != '-') {
        report("unknown verb \"%s\"; see imcl --help", argv[at]);
        return EXIT_USAGE;
    }
    char usage[2048] =
        "Usage: imcl VERB INPUT... -o OUTPUT [OPTION]...\n\nVerbs (see imcl VERB --help):\n";
    for (size_t i = 0; i < COUNT(verbs); i++)
        snprintf(usage + strlen(usage), sizeof usage - strlen(usage), "  %-12s%s\n", verbs[i].name,
                 verbs[i].purpose);
    const char *device = NULL;
    const cli_option options[] = {DEVICE_OPTION(&device), {0}};
    parse_options(argc, argv, usage, options);
    report("a verb comes first; see imcl --help");
    return EXIT_USAGE;
}
