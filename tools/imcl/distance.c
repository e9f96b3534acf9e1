#include "common/options.h"
#include "common/report.h"
#include "imcl/imcl.h"
#include "io/output.h"
#include "verbs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: imcl distance INPUT -o OUTPUT [OPTION]...\n"
    "Gives each foreground voxel its exact distance to the nearest background voxel.\n"
    "Files are NIfTI (.nii, .nii.gz) or NumPy (.npy, whose last axis is x).\n";

typedef struct request {
    const char *input, *output, *nearest, *preview, *device, *verbose;
    const char *threshold_text, *spacing_text;
    double threshold, spacing[3];
    int spacing_count;
    imcl_distance_params params;
} request;

typedef struct volumes {
    volume input, mask, distances, nearest;
} volumes;

static bool parse_numbers_of(request *asked) {
    if (asked->threshold_text && !parse_numbers(asked->threshold_text, ',', &asked->threshold, 1))
        return FAIL("--threshold needs a number such as 0.5, not \"%s\"", asked->threshold_text);
    if (!asked->spacing_text)
        return true;
    asked->spacing_count = parse_numbers(asked->spacing_text, ',', asked->spacing, 3);
    bool is_valid = asked->spacing_count > 0;
    for (int i = 0; i < asked->spacing_count; i++)
        is_valid = is_valid && asked->spacing[i] > 0;
    return is_valid || FAIL("--spacing needs positive numbers such as 0.7,0.7,2.5, not \"%s\"",
                            asked->spacing_text);
}

static bool parse(int argc, char **argv, request *asked) {
    const char *invert = NULL, *is_signed = NULL, *squared = NULL;
    const cli_option options[] = {
        {"output", 'o', "FILE", "the distances, in f32; a .png is a preview", &asked->output},
        {"nearest", 0, "FILE", "the coordinates of each voxel's nearest site", &asked->nearest},
        {"preview", 0, "FILE", "a .png of the middle slice of the distances", &asked->preview},
        {"threshold", 0, "T", "foreground is above T, instead of non-zero", &asked->threshold_text},
        {"spacing", 0, "X,Y,Z", "the voxel size, instead of the file's", &asked->spacing_text},
        {"invert", 0, NULL, "swap foreground and background", &invert},
        {"signed", 0, NULL, "negative inside the foreground, positive outside", &is_signed},
        {"squared", 0, NULL, "squared distances", &squared},
        DEVICE_OPTION(&asked->device),
        {"verbose", 'v', NULL, "print the device and the time", &asked->verbose},
        {0},
    };
    const int first = parse_options(argc, argv, usage, options);
    if (argc - first != 1)
        return FAIL("distance takes one input, not %d; see imcl distance --help", argc - first);
    if (!asked->output && !asked->nearest && !asked->preview)
        return FAIL("distance needs an output: -o FILE");
    asked->input = argv[first];
    asked->params.invert = invert != NULL;
    asked->params.is_signed = is_signed != NULL;
    asked->params.squared = squared != NULL;
    return parse_numbers_of(asked);
}

static bool settle_spacing(const request *asked, volume *input) {
    imcl_layout *layout = &input->layout;
    const int count = asked->spacing_count;
    if (count == 0)
        return !*input->spacing_doubt ||
               FAIL("%s: %s; give it with --spacing", asked->input, input->spacing_doubt);
    if (count > layout->axes || (count == 2 && layout->size[2] > 1))
        return FAIL("--spacing has %d values, and %s has %d axes", count, asked->input,
                    layout->axes);
    for (int axis = 0; axis < layout->axes; axis++)
        layout->spacing[axis] = asked->spacing[axis < count ? axis : 0];
    return true;
}

static bool load(const request *asked, volumes *data) {
    volume *input = &data->input;
    if (!volume_read(asked->input, input) || !settle_spacing(asked, input))
        return false;
    if ((asked->threshold_text || input->slope != 1 || input->intercept != 0) &&
        !volume_to_mask(input, asked->threshold_text ? &asked->threshold : NULL, &data->mask))
        return false;
    if ((asked->output || asked->preview) &&
        !volume_create_like(input, IMCL_F32, 1, &data->distances))
        return false;
    if (asked->nearest && !volume_create_like(input, IMCL_I32, input->layout.axes, &data->nearest))
        return false;
    data->nearest.is_vector = true;
    return true;
}

static bool wrap(imcl_context *context, const volume *image, imcl_image **wrapped) {
    return !image->pixels ||
           succeeded(imcl_image_wrap_host(context, &image->layout, image->pixels, wrapped));
}

static bool print_times(imcl_context *context, const imcl_layout *layout, double seconds) {
    imcl_profile *profile = NULL;
    if (!succeeded(imcl_profile_take(context, &profile)))
        return false;
    double in_kernels = 0;
    for (size_t i = 0; i < imcl_profile_count(profile); i++)
        in_kernels += imcl_profile_at(profile, i)->seconds;
    imcl_profile_release(profile);
    const imcl_device_info *device = imcl_context_device(context);
    printf("device: %s (%s)\n", device->name, imcl_device_kind_name(device->kind));
    printf("time: %.2f ms in the kernels for %.1f million voxels; %.0f ms with building them and "
           "the transfers\n",
           1e3 * in_kernels, 1e-6 * (double)imcl_layout_pixels(layout), 1e3 * seconds);
    return true;
}

static bool transform(const request *asked, const volumes *data, imcl_context *context) {
    imcl_image *mask = NULL, *distances = NULL, *nearest = NULL;
    const double start = seconds_now();
    const bool is_done =
        wrap(context, data->mask.pixels ? &data->mask : &data->input, &mask) &&
        wrap(context, &data->distances, &distances) && wrap(context, &data->nearest, &nearest) &&
        succeeded(imcl_distance(mask, distances, nearest, &asked->params)) &&
        (!asked->verbose || print_times(context, &data->input.layout, seconds_now() - start));
    imcl_image_release(mask);
    imcl_image_release(distances);
    imcl_image_release(nearest);
    return is_done;
}

static bool run(const request *asked, volumes *data, imcl_context **context) {
    struct {
        const char *path;
        output_kind kind;
        const volume *image;
        output *file;
    } outputs[] = {{asked->output, OUTPUT_ANY, &data->distances, NULL},
                   {asked->nearest, OUTPUT_VOLUME, &data->nearest, NULL},
                   {asked->preview, OUTPUT_PICTURE, &data->distances, NULL}};
    for (size_t i = 0; i < COUNT(outputs); i++)
        if (outputs[i].path && !(outputs[i].file = output_begin(outputs[i].path, outputs[i].kind)))
            return false;
    if (!outputs_spare(asked->input))
        return false;

    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    params.device = asked->device;
    params.profile = asked->verbose != NULL;
    if (!load(asked, data) || !succeeded(imcl_context_create(&params, context)) ||
        !transform(asked, data, *context))
        return false;

    for (size_t i = 0; i < COUNT(outputs); i++)
        if (outputs[i].file && !output_write(outputs[i].file, outputs[i].image))
            return false;
    return outputs_commit();
}

int run_distance(int argc, char **argv) {
    request asked = {.params = IMCL_DISTANCE_DEFAULTS};
    if (!parse(argc, argv, &asked))
        return EXIT_USAGE;
    volumes data = {0};
    imcl_context *context = NULL;
    const bool is_done = run(&asked, &data, &context);
    imcl_context_release(context);
    volume_release(&data.input);
    volume_release(&data.mask);
    volume_release(&data.distances);
    volume_release(&data.nearest);
    return exit_code(is_done);
}
