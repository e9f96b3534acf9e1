#include "measure.h"
#include "common/cache.h"
#include "common/report.h"
#include "io/output.h"

#include <stdio.h>
#include <string.h>

static bool save_input(const selected_case *chosen, const char *folder, const volume *picture,
                       measurement *measured) {
    char *path = measured->input_path;
    if ((size_t)snprintf(path, sizeof measured->input_path, "%s/%s.npy", folder, chosen->name) >=
        sizeof measured->input_path)
        return FAIL("%s: the name is too long", folder);
    for (char *slash = path + strlen(folder) + 1; (slash = strchr(slash, '/'));)
        *slash = '-';
    output *file = output_begin(path, OUTPUT_VOLUME);
    return file && output_write(file, picture) && outputs_commit();
}

static bool time_and_check(workload *work, bool times_kernels, measurement *measured) {
    imcl_context *context = imcl_image_context(work->input);
    imcl_profile *of_preparing = NULL;
    if (times_kernels && !succeeded(imcl_profile_take(context, &of_preparing)))
        return false;
    imcl_profile_release(of_preparing);
    if (!time_calls(context, workload_call, work, &measured->times) ||
        (times_kernels && !succeeded(imcl_profile_take(context, &measured->kernels))))
        return false;
    measured->scratch_bytes = imcl_context_usage(context).scratch_bytes;
    measured->moved_bytes = workload_bytes(work);
    measured->is_right = workload_fetch(work) && workload_is_right(work);
    return true;
}

bool measure_case(cl_command_queue queue, const selected_case *chosen, const settings *given,
                  measurement *measured) {
    *measured = (measurement){0};
    // A context of its own, so that the case builds its own kernels.
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    params.profile = given->times_kernels;
    params.cache_folder = cache_folder();
    imcl_context *context = NULL;
    workload work;
    const bool is_measured = workload_draw(chosen, given->mri_path, &work) &&
                             (!given->input_folder ||
                              save_input(chosen, given->input_folder, &work.picture, measured)) &&
                             succeeded(imcl_context_adopt(queue, &params, &context)) &&
                             workload_open(&work, context) &&
                             time_and_check(&work, given->times_kernels, measured);
    measured->grid = chosen->operation->make_input ? chosen->grid : work.picture.layout;
    workload_release(&work);
    imcl_context_release(context);
    return is_measured;
}
