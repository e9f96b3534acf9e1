#include "common/options.h"
#include "common/progress.h"
#include "common/report.h"
#include "verbs.h"

#include <string.h>

static const char usage[] = "Usage: imcl VERB INPUT... -o OUTPUT [OPTION]...\n"
                            "\n"
                            "Verbs (see imcl VERB --help):\n"
                            "  convert     write an image in another format or type\n"
                            "  devices     list the OpenCL devices\n"
                            "  distance    the exact Euclidean distance transform\n"
                            "  fuse        exposure fusion of a bracket of pictures\n"
                            "  gaussian    Gaussian smoothing and derivatives\n"
                            "  info        print an image's size, type and place in space\n"
                            "  label       connected components, their statistics and contours\n"
                            "  lut         apply a colour LUT to a picture\n"
                            "  resample    change a volume's voxel size\n";

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
} verbs[] = {{"convert", run_convert}, {"devices", run_devices},   {"distance", run_distance},
             {"fuse", run_fuse},       {"gaussian", run_gaussian}, {"info", run_info},
             {"label", run_label},     {"lut", run_lut},           {"resample", run_resample}};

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
    const char *device = NULL;
    const cli_option options[] = {DEVICE_OPTION(&device), {0}};
    parse_options(argc, argv, usage, options);
    report("a verb comes first; see imcl --help");
    return EXIT_USAGE;
}
