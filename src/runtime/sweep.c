#include "runtime/sweep.h"
#include "runtime/call.h"
#include "runtime/numbers.h"
#include "runtime/slabs.h"

#include <stdlib.h>

// Cutting rows short costs about as much as a margin of so many pixels.
enum { ROW_PIXELS = 512 };
static const double most_overhead = 4; // past that, a sweep for each axis moves less

typedef struct visit {
    const imcl_sweep *sweep;
    int64_t origin[3];
} visit;

const imcl_image *imcl_first_operand(const imcl_operands *images) {
    for (int i = 0; i < IMCL_MOST_OUTPUTS; i++)
        if (images->outputs[i])
            return images->outputs[i];
    return images->inputs[0];
}

imcl_slab imcl_one_slab(const imcl_operands *images) {
    const int64_t *size = imcl_first_operand(images)->layout.size;
    return (imcl_slab){*images, .size = {size[0], size[1], size[2]}};
}

static void cut(imcl_image **images, int count, const int64_t origin[3], const int64_t size[3],
                imcl_image *parts) {
    for (int i = 0; i < count; i++) {
        if (images[i]) {
            parts[i] = imcl_image_part(images[i], origin, size);
            images[i] = &parts[i];
        }
    }
}

static imcl_status take_slab(const void *data) {
    const visit *at = data;
    const imcl_sweep *sweep = at->sweep;
    imcl_slab slab = imcl_one_slab(&sweep->images);
    int64_t first[3], with_margins[3];
    for (int axis = 0; axis < 3; axis++) {
        const int64_t origin = slab.origin[axis] = at->origin[axis],
                      left = slab.size[axis] - origin;
        slab.size[axis] = imcl_min(sweep->size[axis], left);
        slab.margin[axis] = imcl_min(sweep->before[axis], origin);
        first[axis] = origin - slab.margin[axis];
        with_margins[axis] =
            slab.margin[axis] + imcl_min(slab.size[axis] + sweep->after[axis], left);
    }
    imcl_image inputs[IMCL_MOST_INPUTS], outputs[IMCL_MOST_OUTPUTS];
    cut(slab.parts.inputs, IMCL_MOST_INPUTS, first, with_margins, inputs);
    cut(slab.parts.outputs, IMCL_MOST_OUTPUTS, slab.origin, slab.size, outputs);
    return sweep->step(sweep->job, &slab);
}

static int64_t pixels_of(const imcl_sweep *sweep) {
    return sweep->size[0] * sweep->size[1] * sweep->size[2];
}

static int64_t margins_of(const imcl_sweep *sweep, int axis) {
    return sweep->before[axis] + sweep->after[axis];
}

static double overhead_of(int64_t length, int64_t thickness, int64_t margins) {
    return 1 + (double)(imcl_divide_up(length, thickness) - 1) * (double)margins / (double)length;
}

// Thins the slabs along the axis where that adds the least work: at a tie, the slowest in memory.
static bool thin(imcl_sweep *sweep, double *overhead) {
    const imcl_layout *whole = &imcl_first_operand(&sweep->images)->layout;
    int64_t pixel_bytes = INT64_MAX, best_thickness = 0;
    for (int axis = 0; axis < 3; axis++)
        if (whole->size[axis] > 1)
            pixel_bytes = imcl_min(pixel_bytes, llabs(whole->stride[axis]));
    int best = -1;
    double best_cost = 0, best_growth = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t length = whole->size[axis], now = sweep->size[axis];
        const int64_t margins = margins_of(sweep, axis), stride = llabs(whole->stride[axis]);
        const int64_t thickness = imcl_min(now, length - margins) * 3 / 4;
        if (thickness < 1)
            continue;
        const int64_t felt = margins + (stride == pixel_bytes ? ROW_PIXELS : 0);
        const double cost = overhead_of(length, thickness, felt) / overhead_of(length, now, felt);
        const double growth =
            overhead_of(length, thickness, margins) / overhead_of(length, now, margins);
        if (*overhead * growth <= most_overhead &&
            (best < 0 || cost < best_cost ||
             (cost == best_cost && stride > llabs(whole->stride[best])))) {
            best = axis;
            best_thickness = thickness;
            best_cost = cost;
            best_growth = growth;
        }
    }
    if (best >= 0) {
        sweep->size[best] = best_thickness;
        *overhead *= best_growth;
    }
    return best >= 0;
}

// Measures a slab that has as much of its margins as any can.
static imcl_status try_plan(imcl_context *context, const imcl_sweep *sweep) {
    const imcl_layout *whole = &imcl_first_operand(&sweep->images)->layout;
    visit trial = {sweep, {0}};
    for (int axis = 0; axis < 3; axis++)
        trial.origin[axis] = imcl_min(sweep->before[axis], whole->size[axis] - sweep->size[axis]);
    imcl_needs needs;
    IMCL_TRY(imcl_attempt(context, IMCL_ATTEMPT_TRIAL, take_slab, &trial, &needs));
    return imcl_slab_fits(context, pixels_of(sweep), &needs) ? IMCL_OK
                                                             : imcl_fail_for_needs(context, &needs);
}

imcl_status imcl_sweep_plan(imcl_sweep *sweep) {
    const imcl_image *model = imcl_first_operand(&sweep->images);
    imcl_context *context = imcl_image_context(model);
    double overhead = 1; // the pixels that are read, over those that there are
    for (int axis = 0; axis < 3; axis++)
        sweep->size[axis] = model->layout.size[axis];
    imcl_status status = IMCL_OK;
    do
        status = try_plan(context, sweep);
    while ((status == IMCL_ERROR_MEMORY || status == IMCL_ERROR_LIMIT) && thin(sweep, &overhead));
    if (status == IMCL_ERROR_MEMORY) {
        imcl_layout thinnest = imcl_image_part(model, (int64_t[3]){0}, sweep->size).layout;
        imcl_error_append("; that is for the thinnest slab, of %s",
                          imcl_layout_size_text(&thinnest).text);
    }
    if (status != IMCL_OK)
        sweep->size[0] = 0;
    return status;
}

imcl_status imcl_sweep_run(imcl_sweep *sweep) {
    const imcl_image *model = imcl_first_operand(&sweep->images);
    imcl_context *context = imcl_image_context(model);
    if (!sweep->size[0])
        IMCL_TRY(imcl_sweep_plan(sweep));
    int64_t counts[3], slabs = 1;
    for (int axis = 0; axis < 3; slabs *= counts[axis++])
        counts[axis] = imcl_divide_up(model->layout.size[axis], sweep->size[axis]);
    if (context->measure_depth) {
        context->needs.sweeps++;
        context->needs.slabs += (uint64_t)slabs;
        return IMCL_OK;
    }
    for (int64_t index = 0; index < slabs; index++) {
        visit at = {sweep, {0}};
        for (int64_t axis = 0, rest = index; axis < 3; rest /= counts[axis++])
            at.origin[axis] = rest % counts[axis] * sweep->size[axis];
        IMCL_TRY(imcl_slab_run(context, pixels_of(sweep), take_slab, &at));
    }
    return IMCL_OK;
}
