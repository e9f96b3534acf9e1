// The response at n >= 0 is the real part of the sum over the poles of weight * pole^n.
#include "ops/gaussian/filter.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <string.h>

static const double frequencies[IMCL_POLES] = {0.6681, 2.0787};
static const double decays[IMCL_POLES] = {-1.3932, -1.3732};
static const double cosines[3][IMCL_POLES] = {
    {1.3530, -0.3531}, {-0.6724, 0.6724}, {-1.3563, 0.3446}};
static const double sines[3][IMCL_POLES] = {{1.8151, 0.0902}, {-3.4327, 0.6100}, {5.2318, -2.2355}};

// Under the first, the derivatives' scale passes through zero; a true Gaussian's have three taps
// there. Under the second, smoothing changes no float.
static const double least_for_derivatives = 0.3, least_for_smoothing = 0.06;
// At this many lines' lengths, sigma has reached its limit in float.
static const double most_lengths = 1e7;
// After this many sigmas the response has fallen by 1e-8.
static const double reach_in_sigmas = 13.5;

typedef struct response {
    double complex pole[IMCL_POLES], rest[IMCL_POLES]; // the rest is 1 - pole, without cancelling
    double complex weight[IMCL_POLES];
} response;

static response deriche(double s, int order) {
    response made;
    for (int j = 0; j < IMCL_POLES; j++) {
        const double angle = frequencies[j] / s, half = sin(angle / 2), size = exp(decays[j] / s);
        made.pole[j] = size * (cos(angle) + I * sin(angle));
        made.rest[j] = 2 * size * half * half - expm1(decays[j] / s) - I * cimag(made.pole[j]);
        made.weight[j] = cosines[order][j] - I * sines[order][j];
    }
    return made;
}

// What the two-sided response gives for 1, for a unit ramp and for x^2 / 2, by its order.
static double moment(const response *of, int order) {
    double sum = 0;
    for (int j = 0; j < IMCL_POLES; j++) {
        const double complex pole = of->pole[j], rest = of->rest[j];
        const double complex series[] = {(1 + pole) / rest, -2 * pole / (rest * rest),
                                         pole * (1 + pole) / (rest * rest * rest)};
        sum += creal(of->weight[j] * series[order]);
    }
    return sum;
}

// The filter gives a derivative per sample times s to the order, which is of the input's size.
static void design_recursions(double s, int order, imcl_filter_design *design) {
    response shape = deriche(s, order);
    if (order == 2) {
        const response smooth = deriche(s, 0);
        const double excess = moment(&shape, 0) / moment(&smooth, 0);
        for (int j = 0; j < IMCL_POLES; j++)
            shape.weight[j] -= excess * smooth.weight[j];
    }
    const double scale = pow(s, order) / moment(&shape, order);
    imcl_filter *filter = &design->filter;
    double middle = 0;
    for (int j = 0; j < IMCL_POLES; j++) {
        const double keep = exp(2 * decays[j] / s), drag = -expm1(2 * decays[j] / s);
        const double pull = creal(shape.rest[j] * conj(shape.rest[j]));
        filter->keep[j] = (float)keep;
        filter->pull[j] = (float)pull;
        filter->of_mean[0][j] =
            (float)(scale * creal(shape.weight[j] * shape.pole[j] / shape.rest[j]));
        filter->of_speed[0][j] = (float)(scale * keep * creal(shape.weight[j]));
        middle += scale * creal(shape.weight[j]);
        memcpy(design->step[j], (double[]){-pull, pull * keep, -1, -drag}, sizeof design->step[j]);
    }
    filter->of_sample = (float)middle;
}

// With both poles at 0, a mean is just the last sample.
static void design_differences(int order, imcl_filter_design *design) {
    design->filter = (imcl_filter){
        .pull = {1, 1}, .of_mean = {{order == 1 ? -0.5F : 1}}, .of_sample = order == 1 ? 0 : -2};
    for (int j = 0; j < IMCL_POLES; j++)
        memcpy(design->step[j], (double[]){-1, 0, -1, -1}, sizeof design->step[j]);
}

bool imcl_filter_smooths(const imcl_layout *layout, int axis, const imcl_gaussian_params *params) {
    return layout->size[axis] > 1 &&
           params->sigma[axis] / layout->spacing[axis] >= least_for_smoothing;
}

double imcl_gaussian_reach(double sigma) {
    return 2 + reach_in_sigmas * sigma;
}

imcl_filter_design imcl_design_filter(const imcl_layout *layout, int axis, int order,
                                      const imcl_gaussian_params *params) {
    const double spacing = layout->spacing[axis], length = (double)layout->size[axis];
    const double s = params->sigma[axis] / spacing, used = fmin(s, most_lengths * length);
    const bool has_three_taps = order > 0 && s < least_for_derivatives;
    imcl_filter_design design = {.reach = imcl_gaussian_reach(used)};
    if (has_three_taps)
        design_differences(order, &design);
    else
        design_recursions(fmax(used, least_for_smoothing), order, &design);

    // Each order multiplies by this. Written so, it is finite for an infinite sigma.
    const double per_order = (has_three_taps ? (params->across_scale ? params->sigma[axis] : 1)
                              : params->across_scale ? spacing
                                                     : 1 / s) /
                             (params->per_sample ? 1 : spacing);
    // A speed can reach twice the largest sample, times sigma or the length.
    const double shrink = ldexp(1, -5 - ilogb(fmax(fmin(s, length), 1)));
    design.filter.shrink = (float)shrink;
    design.filter.grow = (float)fmin(pow(per_order, order) / shrink, FLT_MAX);
    for (int j = 0; j < IMCL_POLES; j++) {
        design.filter.of_mean[1][j] = design.filter.of_mean[0][j] * (order == 1 ? -1.0F : 1);
        design.filter.of_speed[1][j] = design.filter.of_speed[0][j] * (order == 1 ? -1.0F : 1);
    }
    design.filter.of_reference = order == 0 ? 1 : 0;
    return design;
}

// (1 + a) (1 + b) - 1, which keeps the precision of matrices near the identity.
static void compose(const double a[4], const double b[4], double product[4]) {
    const double result[] = {
        a[0] + b[0] + a[0] * b[0] + a[1] * b[2], a[1] + b[1] + a[0] * b[1] + a[1] * b[3],
        a[2] + b[2] + a[2] * b[0] + a[3] * b[2], a[3] + b[3] + a[2] * b[1] + a[3] * b[3]};
    memcpy(product, result, sizeof result);
}

static void raise_to(const double step[4], int64_t samples, double change[4]) {
    double doubled[4];
    memcpy(doubled, step, sizeof doubled);
    memset(change, 0, sizeof doubled);
    for (; samples; samples /= 2, compose(doubled, doubled, doubled))
        if (samples % 2)
            compose(change, doubled, change);
}

imcl_leap imcl_make_change(const imcl_filter_design *design, int64_t samples) {
    imcl_leap leap;
    for (int j = 0; j < IMCL_POLES; j++) {
        double change[4];
        raise_to(design->step[j], samples, change);
        for (int i = 0; i < 4; i++)
            leap.matrix[j][i] = (float)change[i];
    }
    return leap;
}

imcl_ladder imcl_make_ladder(const imcl_filter_design *design, int64_t samples) {
    imcl_ladder ladder = {0};
    for (int j = 0; j < IMCL_POLES; j++) {
        double change[4];
        raise_to(design->step[j], samples, change);
        for (int rung = 0; rung < IMCL_RUNGS && (double)(samples << rung) < design->reach; rung++) {
            for (int i = 0; i < 4; i++)
                ladder.rungs[rung].matrix[j][i] = (float)(change[i] + (i % 3 == 0));
            compose(change, change, change);
        }
    }
    return ladder;
}
