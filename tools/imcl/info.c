#include "common/progress.h"
#include "common/report.h"
#include "job.h"
#include "verbs.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static const char usage[] = "Usage: imcl info INPUT... [OPTION]...\n"
                            "Prints each image's size, type and place in space.\n" VOLUME_FILES;

static void print_grid(const volume *image) {
    const imcl_layout *layout = &image->layout;
    printf("size:");
    for (int axis = 0; axis < layout->axes; axis++)
        printf(" %" PRId64, layout->size[axis]);
    printf("\nchannels: %d\ntimes: %" PRId64 "\n", layout->channels, image->times);
    if (image->time_step > 0)
        printf("time step: %.7g s\n", image->time_step);
    printf("type: %s\n", imcl_type_name(layout->type));
    if (volume_is_scaled(image))
        printf("slope: %.9g\nintercept: %.9g\n", image->slope, image->intercept);
    printf("spacing:");
    for (int axis = 0; axis < layout->axes; axis++)
        printf(" %.7g", layout->spacing[axis]);
    printf("\nunit: %s\n", *image->place.unit ? image->place.unit : "none");
    if (*image->spacing_doubt)
        printf("doubt: %s\n", image->spacing_doubt);
}

static char heading(const affine *to_world, int axis) {
    int nearest = 0;
    for (int row = 1; row < 3; row++)
        if (fabs(to_world->m[row][axis]) > fabs(to_world->m[nearest][axis]))
            nearest = row;
    return (to_world->m[nearest][axis] > 0 ? "RAS" : "LPI")[nearest];
}

static void print_place(const affine *to_world) {
    printf("orientation: %c%c%c\n", heading(to_world, 0), heading(to_world, 1),
           heading(to_world, 2));
    for (int row = 0; row < 3; row++) {
        const double *m = to_world->m[row];
        printf("to %s: %.7g %.7g %.7g %.7g\n",
               (const char *[]){"right", "anterior", "superior"}[row], m[0] + 0.0, m[1] + 0.0,
               m[2] + 0.0, m[3] + 0.0);
    }
}

static void print_range(const volume *image) {
    const value_range range = volume_range(image);
    const int digits = range.has_fractions ? 9 : 20;
    if (range.least <= range.greatest)
        printf("range: %.*Lg %.*Lg\n", digits, range.least, digits, range.greatest);
    if (range.not_finite)
        printf("not finite: %" PRId64 "\n", range.not_finite);
}

static bool print_file(const char *path, volume_part part, bool follows_another) {
    volume image;
    if (!volume_read(path, part, &image))
        return false;
    progress_clear();
    printf("%sfile: %s\nformat: %s\n", follows_another ? "\n" : "", path, format_name(path));
    print_grid(&image);
    if (image.place.dimensions)
        print_place(&image.place.to_world);
    if (*image.unread)
        printf("not read: %s\n", image.unread);
    if (!part.is_header_enough)
        print_range(&image);
    volume_release(&image);
    return true;
}

int run_info(int argc, char **argv) {
    verb_job job = {0};
    const char *range = NULL;
    const cli_option options[] = {
        {"range", 0, NULL, "read the values too, and print the least and the greatest", &range},
        PART_OPTIONS(&job),
        DEVICE_OPTION(&job.device),
        {0},
    };
    const int first = parse_options(argc, argv, usage, options);
    if (!job_parse_values(&job) ||
        !(first < argc || FAIL("info needs a file; see imcl info --help")))
        return EXIT_USAGE;
    job.part.is_header_enough = !range;
    int printed = 0;
    for (int i = first; i < argc; i++)
        printed += print_file(argv[i], job.part, printed > 0);
    return exit_code(printed == argc - first);
}
