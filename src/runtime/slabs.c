#include "runtime/slabs.h"
#include "runtime/call.h"
#include "runtime/runs.h"
#include "runtime/staging.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_BORROWED = 6,
    // Images this many times smaller than the device are tried without measuring.
    AMPLE = 32,
};

typedef struct imcl_slab_plan {
    const imcl_divisible *operation;
    imcl_context *context;
    int64_t most_pixels, latest_pixels; // of a slab
    uint64_t slabs, done;
    double reported;
    bool lacked_room; // in the latest slab
    imcl_image *borrowed[MOST_BORROWED];
    int borrowed_count;
} slab_plan;

// The rest is for what only buys speed, or depends on the pixels.
bool imcl_slab_fits(const imcl_context *context, int64_t pixels, const imcl_needs *needs) {
    return pixels <= context->slab_plan->most_pixels &&
           needs->device_bytes <= imcl_context_free_bytes(context) / 4 * 3;
}

static imcl_status report(slab_plan *plan) {
    const imcl_context *context = plan->context;
    const imcl_context_params *params = &context->params;
    plan->reported = fmax(plan->reported, fmin((double)plan->done / (double)plan->slabs, 1));
    if (!params->progress || context->prepare_depth ||
        params->progress(params->progress_user, context->operation, plan->reported))
        return IMCL_OK;
    return IMCL_FAIL(IMCL_ERROR_CANCELLED, "%s: cancelled", context->operation);
}

imcl_status imcl_slab_run(imcl_context *context, int64_t pixels,
                          imcl_status (*work)(const void *job), const void *job) {
    slab_plan *plan = context->slab_plan;
    plan->latest_pixels = pixels;
    context->has_run_out = false;
    const imcl_status status = imcl_attempt(context, IMCL_ATTEMPT_SLAB, work, job, NULL);
    plan->lacked_room = status == IMCL_ERROR_MEMORY && context->has_run_out;
    IMCL_TRY(status);
    plan->done++;
    return report(plan);
}

static imcl_status borrow(slab_plan *plan, const imcl_layout *layout, imcl_image **image) {
    imcl_context *context = plan->context;
    IMCL_TRY(context->measure_depth ? imcl_image_imagine(context, layout, IMCL_WRAPPED_HOST, image)
                                    : imcl_image_create_on_host(context, layout, image));
    plan->borrowed[plan->borrowed_count++] = *image;
    context->needs.host_bytes += imcl_layout_bytes(layout);
    return IMCL_OK;
}

imcl_status imcl_slabs_borrow(const imcl_image *model, imcl_type type, int channels,
                              imcl_image **image) {
    imcl_layout layout = imcl_layout_like(&model->layout, type, channels);
    for (int axis = 0; axis < 3; axis++)
        layout.stride[axis] = llabs(model->layout.stride[axis]) + layout.channel_stride + 1;
    layout = imcl_layout_compact(&layout);
    return borrow(imcl_image_context(model)->slab_plan, &layout, image);
}

static bool overwrites_input(const imcl_operands *images, const imcl_image *output) {
    for (int i = 0; output && i < IMCL_MOST_INPUTS; i++)
        if (images->inputs[i] && imcl_images_overlap(images->inputs[i], output))
            return true;
    return false;
}

static void copy_back(const imcl_image *apart, const imcl_image *output) {
    const imcl_runs runs =
        imcl_runs_of_image(&output->layout, output->storage->host + output->offset);
    imcl_runs_copy(output->storage->context, &runs, IMCL_TO_HOST, 0, runs.bytes,
                   apart->storage->host);
}

// An output that would overwrite an input is made apart, so that a failure loses nothing.
static imcl_status sweep_apart(slab_plan *plan) {
    const imcl_divisible *operation = plan->operation;
    imcl_image *const *outputs = operation->images.outputs;
    imcl_operands images = operation->images;
    for (int i = 0; i < IMCL_MOST_OUTPUTS; i++) {
        if (overwrites_input(&images, outputs[i])) {
            const imcl_layout compact = imcl_layout_compact(&outputs[i]->layout);
            IMCL_TRY(borrow(plan, &compact, &images.outputs[i]));
        }
    }
    IMCL_TRY(operation->in_slabs
                 ? operation->in_slabs(operation->job, &images)
                 : imcl_sweep_run(&(imcl_sweep){images, .step = operation->whole, operation->job}));
    for (int i = 0; i < IMCL_MOST_OUTPUTS; i++)
        if (images.outputs[i] != outputs[i] && !plan->context->prepare_depth)
            copy_back(images.outputs[i], outputs[i]);
    return IMCL_OK;
}

static imcl_status run_sweeps(const void *data) {
    slab_plan *plan = ((const imcl_context *)data)->slab_plan;
    const imcl_status status = sweep_apart(plan);
    while (plan->borrowed_count)
        imcl_image_release(plan->borrowed[--plan->borrowed_count]);
    return status;
}

// A slab can lack memory that only its pixels ask for, or that another program holds. Then all
// starts again with thinner ones.
static imcl_status plan_and_run(slab_plan *plan) {
    imcl_context *context = plan->context;
    for (;; plan->most_pixels = plan->latest_pixels / 2) {
        imcl_needs needs;
        IMCL_TRY(imcl_attempt(context, IMCL_ATTEMPT_TRIAL, run_sweeps, context, &needs));
        context->needs.sweeps += needs.sweeps;
        context->needs.slabs += needs.slabs;
        if (context->needs.host_bytes < needs.host_bytes)
            context->needs.host_bytes = needs.host_bytes;
        if (context->measure_depth)
            return IMCL_OK;
        plan->slabs = needs.slabs;
        plan->done = 0;
        IMCL_TRY(report(plan));
        plan->lacked_room = false;
        const imcl_status status = run_sweeps(context);
        if (!plan->lacked_room)
            return status;
    }
}

static imcl_status run_in_slabs(imcl_context *context, const imcl_divisible *operation) {
    const imcl_layout *grid = &imcl_first_operand(&operation->images)->layout;
    if (imcl_layout_pixels(grid) > INT64_C(1) << 40)
        return IMCL_FAIL(IMCL_ERROR_LIMIT, "%s: input is %s; in slabs, the limit is 2^40 voxels",
                         context->operation, imcl_layout_size_text(grid).text);
    // The slabs are other views of what earlier operations of the call have staged.
    if (!context->prepare_depth)
        IMCL_TRY(imcl_staging_flush(context));
    imcl_staging_drop(context, context->prepare_depth ? context->prepare_depth : 1);
    slab_plan plan = {operation, context, .most_pixels = INT64_MAX};
    context->slab_plan = &plan;
    const imcl_status status = plan_and_run(&plan);
    context->slab_plan = NULL;
    return status;
}

static imcl_status run_whole(const void *data) {
    const imcl_divisible *operation = data;
    const imcl_slab all = imcl_one_slab(&operation->images);
    return operation->whole(operation->job, &all);
}

static uint64_t host_bytes_of(imcl_image *const *images, int count) {
    uint64_t bytes = 0;
    for (int i = 0; i < count; i++)
        bytes += imcl_image_is_on_host(images[i]) ? imcl_layout_bytes(&images[i]->layout) : 0;
    return bytes;
}

imcl_status imcl_schedule(const imcl_divisible *operation) {
    const imcl_operands *images = &operation->images;
    imcl_context *context = imcl_image_context(imcl_first_operand(images));
    const uint64_t bytes = host_bytes_of(images->inputs, IMCL_MOST_INPUTS) +
                           host_bytes_of(images->outputs, IMCL_MOST_OUTPUTS);
    bool can_divide = bytes && context->operation_depth == context->call_depth;
    for (int i = 0; i < IMCL_MOST_OUTPUTS; i++)
        if (!imcl_image_is_on_host(images->outputs[i]) &&
            overwrites_input(images, images->outputs[i]))
            can_divide = false;
    if (!can_divide)
        return run_whole(operation);

    // A failed try could spoil what earlier operations of a caller's own call have staged.
    const bool writes = images->outputs[0] || images->outputs[1];
    const bool may_try = !context->staged || !writes;
    if (!may_try || bytes > imcl_context_free_bytes(context) / AMPLE ||
        bytes > context->device.max_buffer_bytes / AMPLE) {
        imcl_needs needs;
        const imcl_status status =
            imcl_attempt(context, IMCL_ATTEMPT_TRIAL, run_whole, operation, &needs);
        if (status == IMCL_ERROR_MEMORY || status == IMCL_ERROR_LIMIT) {
            if (context->measure_depth)
                imcl_needs_raise(&context->needs,
                                 status == IMCL_ERROR_LIMIT ? UINT64_MAX : needs.device_bytes,
                                 needs.buffer_bytes);
            return run_in_slabs(context, operation);
        }
        IMCL_TRY(status);
    }
    if (!may_try)
        return run_whole(operation);
    context->has_run_out = false;
    const imcl_status status = imcl_attempt(context, IMCL_ATTEMPT_PART, run_whole, operation, NULL);
    if (status != IMCL_ERROR_MEMORY || !context->has_run_out)
        return status;
    if (writes)
        imcl_staging_drop(context, 1);
    return run_in_slabs(context, operation);
}
