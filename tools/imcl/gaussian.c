#include "common/report.h"
#include "job.h"
#include "missing.h"
#include "verbs.h"

static const char usage[] = "Usage: imcl gaussian INPUT -o OUTPUT --sigma S[,S,S] [OPTION]...\n"
                            "Smooths with a recursive Gaussian, or takes its derivatives. NaN and "
                            "infinity are skipped.\n" VOLUME_FILES;

typedef struct request {
    verb_job job;
    const char *output, *preview, *mask_path;
    int sigma_count, order_count;
    imcl_gaussian_params params;
    filter_fn *filter;
    imcl_type type;
    volume mask, result;
} request;

static bool parse_sigma(const char *text, request *asked) {
    double *sigma = asked->params.sigma;
    if (!text)
        return FAIL("gaussian needs --sigma S, in the units of the voxel size");
    asked->sigma_count = parse_numbers(text, ',', sigma, 3);
    if (asked->sigma_count == 1)
        sigma[1] = sigma[2] = sigma[0];
    return (asked->sigma_count && sigma[0] >= 0 && sigma[1] >= 0 && sigma[2] >= 0) ||
           FAIL("--sigma needs numbers from 0 up, such as 1.5 or 2,2,0, not \"%s\"", text);
}

static bool parse_order(const char *text, request *asked) {
    double orders[3] = {0};
    bool is_valid = !text || (asked->order_count = parse_numbers(text, ',', orders, 3)) > 0;
    for (int axis = 0; axis < 3; axis++) {
        asked->params.order[axis] = (orders[axis] == 1) + 2 * (orders[axis] == 2);
        is_valid = is_valid && asked->params.order[axis] == orders[axis];
    }
    return is_valid ||
           FAIL("--order needs 0, 1 or 2 for each axis, such as 1,0,0, not \"%s\"", text);
}

static bool parse(int argc, char **argv, request *asked) {
    const char *sigma = NULL, *order = NULL, *magnitude = NULL, *laplacian = NULL, *type = NULL;
    const char *per_sample = NULL, *across_scale = NULL;
    const cli_option options[] = {
        {"output", 'o', "FILE", "the result", &asked->output},
        {"preview", 0, "FILE", "a .png of the middle slice of the result", &asked->preview},
        {"sigma", 0, "X,Y,Z", "one or each, in the voxel size's units; 0 skips an axis", &sigma},
        {"order", 0, "X,Y,Z", "the derivative along each axis: 0, 1 or 2", &order},
        {"gradient-magnitude", 0, NULL, "the length of the gradient", &magnitude},
        {"laplacian", 0, NULL, "the sum of the second derivatives", &laplacian},
        {"per-sample", 0, NULL, "derivatives per voxel, instead of per unit", &per_sample},
        {"across-scale", 0, NULL, "derivatives times sigma to their order", &across_scale},
        {"mask", 0, "FILE", "use only the voxels that are non-zero there", &asked->mask_path},
        {"type", 0, "TYPE", "of the result: f32 (the default), u8, i16 and so on", &type},
        JOB_OPTIONS(&asked->job),
        {0},
    };
    if (!job_parse(&asked->job, "gaussian", argc, argv, usage, options) ||
        !parse_sigma(sigma, asked) || !parse_order(order, asked) ||
        !parse_type(type ? type : "f32", &asked->type))
        return false;
    if (!!order + !!magnitude + !!laplacian > 1)
        return FAIL("--order, --gradient-magnitude and --laplacian exclude each other");
    asked->filter = imcl_gaussian;
    if (magnitude || laplacian)
        asked->filter = magnitude ? imcl_gradient_magnitude : imcl_laplacian;
    asked->params.per_sample = per_sample != NULL;
    asked->params.across_scale = across_scale != NULL;
    return asked->output || asked->preview || FAIL("gaussian needs an output: -o FILE");
}

static bool load(request *asked) {
    verb_job *job = &asked->job;
    if (!job_read(job, true) ||
        (asked->sigma_count > 1 && !job_check_axes(job, "sigma", asked->sigma_count)) ||
        (asked->order_count > 0 && !job_check_axes(job, "order", asked->order_count)))
        return false;
    return job_as_floats(job) &&
           (!asked->mask_path || job_read_mask(job, asked->mask_path, &asked->mask));
}

static bool filter(request *asked) {
    verb_job *job = &asked->job;
    imcl_image *mask = NULL, *result = NULL;
    if (!job_result(job, IMCL_F32, 1, &asked->result, &result))
        return false;
    if (asked->mask_path) {
        if (!job_image(job, &asked->mask.layout, asked->mask.pixels, &mask))
            return false;
    } else if (!has_missing_values(job_source_volume(job))) {
        return succeeded(asked->filter(job->source, result, &asked->params));
    } else {
        report("%s has NaN or infinite voxels, which are skipped", job->path);
    }
    return filter_around_gaps(job, asked->filter, mask, result, &asked->params);
}

// Smoothing stays within the input's range, but for the filter's own overshoot at a step.
static bool change_type(request *asked) {
    const int *order = asked->params.order;
    exactness how = ROUNDED;
    if (!imcl_type_is_float(asked->type) && asked->filter == imcl_gaussian && !order[0] &&
        !order[1] && !order[2]) {
        const value_range own = volume_range(&asked->job.input), held = range_of_type(asked->type);
        how = own.least >= held.least && own.greatest <= held.greatest ? SATURATED : ROUNDED;
    }
    return volume_change_type(asked->output, &asked->result, asked->type, how);
}

static bool run(request *asked) {
    output *result = NULL, *preview = NULL;
    return job_begin_output(asked->output, OUTPUT_VOLUME, &result) &&
           job_begin_output(asked->preview, OUTPUT_PREVIEW, &preview) && load(asked) &&
           job_start(&asked->job) && filter(asked) && job_report(&asked->job) &&
           output_write(preview, &asked->result) && (!result || change_type(asked)) &&
           output_write(result, &asked->result) && outputs_commit();
}

int run_gaussian(int argc, char **argv) {
    request asked = {.params = IMCL_GAUSSIAN_SIGMA(0)};
    if (!parse(argc, argv, &asked))
        return EXIT_USAGE;
    const bool is_done = run(&asked);
    job_release(&asked.job);
    volume_release(&asked.mask);
    volume_release(&asked.result);
    return exit_code(is_done);
}
