#include "common/report.h"
#include "job.h"
#include "verbs.h"

#include <float.h>
#include <math.h>
#include <strings.h>

#define MAX_VOXELS 0x1p35

static const char usage[] =
    "Usage: imcl resample INPUT -o OUTPUT --spacing X,Y,Z [OPTION]...\n"
    "Resamples a volume to another voxel size, and keeps it where it lies in space.\n" VOLUME_FILES;

typedef struct request {
    verb_job job;
    const char *output, *preview, *type_text;
    double spacing[3];
    int spacing_count;
    imcl_type type;
    imcl_resample_params params;
    imcl_affine transform;
    volume result;
} request;

static bool parse(int argc, char **argv, request *asked) {
    const char *spacing = NULL, *method = NULL;
    verb_job *job = &asked->job;
    job->spacing_option = "input-spacing";
    const cli_option options[] = {
        {"output", 'o', "FILE", "the result", &asked->output},
        {"preview", 0, "FILE", "a .png of the middle slice of the result", &asked->preview},
        {"spacing", 0, "X,Y,Z", "the new voxel size: one value, or one for each axis", &spacing},
        {"interpolation", 0, "HOW", "linear (the default), or nearest, as labels need", &method},
        {"type", 0, "TYPE", "of the result: by default f32, or the input's for nearest",
         &asked->type_text},
        {job->spacing_option, 0, "X,Y,Z", "the old voxel size, instead of the file's",
         &job->spacing_text},
        DEVICE_JOB_OPTIONS(job),
        {0},
    };
    if (!job_parse(job, "resample", argc, argv, usage, options) ||
        !parse_type(asked->type_text ? asked->type_text : "f32", &asked->type))
        return false;
    if (method && !strcasecmp(method, "nearest"))
        asked->params.interpolation = IMCL_NEAREST;
    else if (method && strcasecmp(method, "linear") != 0)
        return FAIL("--interpolation needs linear or nearest, not \"%s\"", method);
    return (spacing || FAIL("resample needs the new voxel size: --spacing X,Y,Z")) &&
           parse_spacing("spacing", spacing, asked->spacing, &asked->spacing_count) &&
           (asked->output || asked->preview || FAIL("resample needs an output: -o FILE"));
}

// The new grid has the old one's centre, and the whole number of voxels nearest to its extent.
static bool plan_grid(request *asked, imcl_layout *grid) {
    const imcl_layout *old = &asked->job.input.layout;
    *grid = *old;
    if (!job_respace(&asked->job, "spacing", asked->spacing, asked->spacing_count, grid))
        return false;
    double voxels = 1;
    for (int axis = 0; axis < old->axes; axis++) {
        // A header holds 0.7 as a float, and asking for 0.7 then means no change.
        if (fabs(grid->spacing[axis] / old->spacing[axis] - 1) < FLT_EPSILON)
            grid->spacing[axis] = old->spacing[axis];
        const double before = (double)old->size[axis];
        const double after = fmax(round(before * old->spacing[axis] / grid->spacing[axis]), 1);
        voxels *= after;
        if (voxels > MAX_VOXELS)
            return FAIL("this spacing gives more than the limit of 2^35 voxels");
        // A single slice may well be thinner than the new voxel.
        if (grid->spacing[axis] > before * old->spacing[axis] * (before > 1 ? 2 : 1e6))
            return FAIL("%s measures only %g along %c; --spacing is in the file's own units",
                        asked->job.path, before * old->spacing[axis], "xyz"[axis]);
        grid->size[axis] = (int64_t)after;
        asked->transform.offset[axis] =
            ((before - 1) * old->spacing[axis] - (after - 1) * grid->spacing[axis]) / 2;
    }
    return true;
}

static bool load(request *asked) {
    verb_job *job = &asked->job;
    const volume *input = &job->input;
    imcl_layout grid;
    if (!job_read(job, true) || !plan_grid(asked, &grid))
        return false;
    const bool is_copied = asked->params.interpolation == IMCL_NEAREST;
    if (is_copied && !asked->type_text && !volume_is_scaled(input))
        asked->type = input->layout.type;
    if ((volume_is_scaled(input) || (input->layout.type == IMCL_F64 && !is_copied)) &&
        !volume_to_type(job->path, input, IMCL_F32, ROUNDED, &job->derived))
        return false;
    const imcl_type type = is_copied && !job->derived.pixels ? input->layout.type : IMCL_F32;
    return volume_create_on_grid(input, &grid, asked->transform.offset, type, &asked->result);
}

static bool run(request *asked) {
    verb_job *job = &asked->job;
    output *file = NULL, *preview = NULL;
    imcl_image *result = NULL;
    const bool is_copied = asked->params.interpolation == IMCL_NEAREST;
    return job_begin_output(asked->output, is_copied ? OUTPUT_LABELS : OUTPUT_VOLUME, &file) &&
           job_begin_output(asked->preview, OUTPUT_PREVIEW, &preview) && load(asked) &&
           job_start(job) && job_image(job, &asked->result.layout, asked->result.pixels, &result) &&
           succeeded(imcl_resample(job->source, &asked->transform, result, &asked->params)) &&
           job_report(job) && output_write(preview, &asked->result) &&
           (!file || volume_change_type(asked->output, &asked->result, asked->type, ROUNDED)) &&
           output_write(file, &asked->result) && outputs_commit();
}

int run_resample(int argc, char **argv) {
    request asked = {.params = IMCL_RESAMPLE_DEFAULTS, .transform = IMCL_AFFINE_IDENTITY};
    if (!parse(argc, argv, &asked))
        return EXIT_USAGE;
    const bool is_done = run(&asked);
    job_release(&asked.job);
    volume_release(&asked.result);
    return exit_code(is_done);
}
