#include "imcl/threshold.h"
#include "ops/detach.h"
#include "ops/masks/masks.h"
#include "ops/rank.h"
#include "ops/walk.h"

typedef struct threshold_job {
    imcl_image *input;
    cl_ulong lowest, highest; // ranks
} threshold_job;

// The rank of the least value that is at or, if `is_excluded`, above `bound`. False if there is
// none.
static bool first_rank(imcl_type type, double bound, bool is_excluded, uint64_t *rank) {
    if (imcl_type_is_float(type)) {
        if ((type == IMCL_F32 ? (float)bound : bound) == 0)
            bound = is_excluded ? 0.0 : -0.0;
        *rank = imcl_rank_of(type, bound) + is_excluded;
        return true;
    }
    const double whole = is_excluded ? floor(bound) : ceil(bound);
    *rank = 0;
    if (whole < imcl_value_of_rank(type, 0))
        return true;
    if (whole >= (double)imcl_type_max(type) + 1)
        return false;
    *rank = imcl_rank_of(type, whole) + is_excluded;
    return !is_excluded || *rank - 1 < imcl_type_max(imcl_type_bits(type));
}

static void find_ranks(const imcl_threshold_params *params, threshold_job *job) {
    const imcl_type type = job->input->layout.type;
    uint64_t first = 0, end = 0;
    const bool has_first = first_rank(type, params->lower, params->exclude_lower, &first);
    const bool has_end = first_rank(type, params->upper, true, &end);
    const bool is_empty = !has_first || (has_end && end <= first);
    job->lowest = is_empty ? 1 : first;
    job->highest = is_empty ? 0 : has_end ? end - 1 : UINT64_MAX;
}

static imcl_status launch(const void *state, imcl_image *mask) {
    const threshold_job *job = state;
    const cl_ulong2 range = {{job->lowest, job->highest}};
    imcl_walker walker = {"#include \"imcl/masks/threshold.cl\"",
                          "threshold_voxels",
                          {""},
                          imcl_arg_bytes(&range, sizeof range)};
    imcl_define_type(&walker.defines, "OUTPUT", IMCL_U8);
    imcl_define_ranks(&walker.defines, job->input->layout.type);
    return imcl_walk(job->input, mask, walker);
}

static imcl_status run(imcl_image *input, imcl_image *mask, const imcl_threshold_params *params) {
    IMCL_TRY(imcl_check_mask_input("threshold", input, 35));
    IMCL_TRY(imcl_check_mask_output("threshold", mask, input));
    if (!(params->lower <= params->upper))
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT,
                         "threshold: lower is %g and upper is %g; they must be in order",
                         params->lower, params->upper);
    threshold_job job = {.input = input};
    find_ranks(params, &job);
    return imcl_write_apart(imcl_images_overlap(input, mask), mask, launch, &job);
}

imcl_status imcl_threshold(imcl_image *input, imcl_image *mask,
                           const imcl_threshold_params *params) {
    IMCL_REQUIRE("threshold", input);
    IMCL_REQUIRE("threshold", mask);
    imcl_threshold_params own = IMCL_THRESHOLD_DEFAULTS;
    IMCL_TRY(imcl_params_merge("threshold", params, &own));
    imcl_context *context = imcl_image_context(input);
    imcl_operation_begin(context, "threshold");
    return imcl_call_end(context, run(input, mask, &own));
}
