#include "measure.h"
#include "common/report.h"
#include "io/output.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct trial {
    const operation *operation;
    imcl_context *context;
    workload work;
    void *results[MAX_OUTPUTS];
} trial;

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

// The outputs start as garbage, so that a voxel which is never written cannot pass.
static bool prepare(trial *run, measurement *measured) {
    workload *work = &run->work;
    if (!succeeded(imcl_image_create(run->context, &work->picture.layout, &work->input)) ||
        !succeeded(imcl_image_write(work->input, work->picture.pixels)) ||
        !succeeded(run->operation->create_images(work)))
        return false;
    measured->moved_bytes = work->sources[0] ? 0 : (double)imcl_layout_bytes(&work->picture.layout);
    for (int i = 0; i < MAX_SOURCES && work->sources[i]; i++)
        measured->moved_bytes += (double)imcl_layout_bytes(imcl_image_layout(work->sources[i]));
    for (int i = 0; i < MAX_OUTPUTS && work->outputs[i]; i++) {
        const size_t bytes = imcl_layout_bytes(imcl_image_layout(work->outputs[i]));
        measured->moved_bytes += (double)bytes;
        if (!(run->results[i] = allocate(bytes)) ||
            !succeeded(imcl_image_write(work->outputs[i], memset(run->results[i], 0xA5, bytes))))
            return false;
    }
    return true;
}

static bool call(void *state) {
    trial *run = state;
    return succeeded(run->operation->run(&run->work));
}

static bool time_and_check(trial *run, bool times_kernels, measurement *measured) {
    imcl_profile *of_preparing = NULL;
    if (times_kernels && !succeeded(imcl_profile_take(run->context, &of_preparing)))
        return false;
    imcl_profile_release(of_preparing);
    if (!time_calls(run->context, call, run, &measured->times) ||
        (times_kernels && !succeeded(imcl_profile_take(run->context, &measured->kernels))))
        return false;
    measured->scratch_bytes = imcl_context_usage(run->context).scratch_bytes;
    for (int i = 0; i < MAX_OUTPUTS && run->work.outputs[i]; i++)
        if (!succeeded(imcl_image_read(run->work.outputs[i], run->results[i])))
            return false;
    measured->is_right = run->operation->is_right(&run->work, run->results);
    return true;
}

static bool run_trial(trial *run, const selected_case *chosen, const settings *given,
                      measurement *measured) {
    volume *picture = &run->work.picture;
    const bool has_own_input = run->operation->make_input;
    if (has_own_input
            ? !run->operation->make_input(chosen->spec, &chosen->grid, picture)
            : !picture_make(chosen->spec->picture, &chosen->grid, given->mri_path, picture))
        return false;
    if (run->operation->lay_out)
        run->operation->lay_out(chosen->spec, &picture->layout);
    measured->grid = has_own_input ? chosen->grid : picture->layout;
    return (!given->input_folder || save_input(chosen, given->input_folder, picture, measured)) &&
           prepare(run, measured) && time_and_check(run, given->times_kernels, measured);
}

bool measure_case(cl_command_queue queue, const selected_case *chosen, const settings *given,
                  measurement *measured) {
    *measured = (measurement){0};
    trial run = {.operation = chosen->operation, .work = {.spec = chosen->spec}};
    // A context of its own, so that the case builds its own kernels.
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    params.profile = given->times_kernels;
    const bool is_measured = succeeded(imcl_context_adopt(queue, &params, &run.context)) &&
                             run_trial(&run, chosen, given, measured);
    for (int i = 0; i < MAX_OUTPUTS; i++) {
        imcl_image_release(run.work.outputs[i]);
        free(run.results[i]);
    }
    for (int i = 0; i < MAX_SOURCES; i++)
        imcl_image_release(run.work.sources[i]);
    imcl_statistics_release(run.work.statistics);
    imcl_contours_release(run.work.contours);
    imcl_lut_release(run.work.lut);
    imcl_table_release(run.work.table);
    free(run.work.table_values);
    imcl_image_release(run.work.input);
    volume_release(&run.work.picture);
    imcl_context_release(run.context);
    return is_measured;
}
