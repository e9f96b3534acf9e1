// The scales are sums over the kernel. The filter is complex first-order recursions, which the
// tests hold against a convolution with that kernel, and against ITK.
#include "reference/gaussian.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH = 8 };

static const double w[] = {0.6681, 2.0787}, l[] = {-1.3932, -1.3732};
static const double a[][2] = {{1.3530, -0.3531}, {-0.6724, 0.6724}, {-1.3563, 0.3446}};
static const double b[][2] = {{1.8151, 0.0902}, {-3.4327, 0.6100}, {5.2318, -2.2355}};

static double unscaled(double s, int order, int64_t n) {
    const double x = fabs((double)n) / s;
    double sum = 0;
    for (int j = 0; j < 2; j++)
        sum += (a[order][j] * cos(w[j] * x) + b[order][j] * sin(w[j] * x)) * exp(l[j] * x);
    return order == 1 && n < 0 ? -sum : sum;
}

// The kernel is `own` times its order's response, plus `smooth` times that of order 0.
typedef struct scales {
    double own, smooth;
} scales;

static scales find_scales(double s, int order) {
    const int64_t reach = (int64_t)(30 * s) + 10;
    double sum = 0, smooth_sum = 0, gain = 0;
    for (int64_t n = -reach; n <= reach; n++) {
        sum += unscaled(s, order, n);
        smooth_sum += unscaled(s, 0, n);
    }
    const double smooth = order == 2 ? -sum / smooth_sum : 0;
    for (int64_t n = -reach; n <= reach; n++) {
        const double x = (double)-n, input = order == 0 ? 1 : order == 1 ? x : x * x / 2;
        gain += (unscaled(s, order, n) + smooth * unscaled(s, 0, n)) * input;
    }
    return (scales){1 / gain, smooth / gain};
}

void reference_gaussian_kernel(double s, int order, int64_t reach, double *kernel) {
    const scales by = find_scales(s, order);
    for (int64_t n = -reach; n <= reach; n++)
        kernel[n + reach] = by.own * unscaled(s, order, n) + by.smooth * unscaled(s, 0, n);
}

typedef struct line_filter {
    double complex pole[2], weight[2];
} line_filter;

// Adds one side of the kernel for `lines` neighbouring lines at once, whose samples are `step`
// apart. Each side has half of the middle.
static void add_side(const line_filter *by, double sign, const double *from, int64_t length,
                     int64_t step, int64_t lines, double *to) {
    double complex earlier[BATCH][2];
    for (int64_t line = 0; line < lines; line++)
        for (int j = 0; j < 2; j++)
            earlier[line][j] = from[line] * by->pole[j] / (1 - by->pole[j]);
    for (int64_t n = 0; n < length; n++) {
        for (int64_t line = 0; line < lines; line++) {
            const int64_t at = n * step + line;
            for (int j = 0; j < 2; j++) {
                to[at] += sign * creal(by->weight[j] * (earlier[line][j] + from[at] / 2));
                earlier[line][j] = (earlier[line][j] + from[at]) * by->pole[j];
            }
        }
    }
}

static double gain_per_order(const imcl_layout *grid, int axis,
                             const imcl_gaussian_params *params) {
    return (params->per_sample ? 1 : 1 / grid->spacing[axis]) *
           (params->across_scale ? params->sigma[axis] : 1);
}

static void filter_axis(const imcl_layout *grid, int axis, int order,
                        const imcl_gaussian_params *params, const double *from, double *to) {
    const double s = params->sigma[axis] / grid->spacing[axis];
    const double gain = pow(gain_per_order(grid, axis, params), order);
    const scales scale = find_scales(s, order);
    line_filter by;
    for (int j = 0; j < 2; j++) {
        by.pole[j] = cexp((l[j] + I * w[j]) / s);
        by.weight[j] = gain * (scale.own * (a[order][j] - I * b[order][j]) +
                               scale.smooth * (a[0][j] - I * b[0][j]));
    }
    int64_t step = grid->channels;
    for (int faster = 0; faster < axis; faster++)
        step *= grid->size[faster];
    const int64_t length = grid->size[axis], batches = (step + BATCH - 1) / BATCH;
    const int64_t slabs = imcl_layout_pixels(grid) * grid->channels / (step * length);
    memset(to, 0, (size_t)(slabs * step * length) * sizeof *to);
#pragma omp parallel for if (slabs * step * length > 1000000)
    for (int64_t i = 0; i < slabs * batches; i++) {
        const int64_t line = i % batches * BATCH, first = i / batches * step * length + line;
        const int64_t lines = step - line < BATCH ? step - line : BATCH,
                      last = first + (length - 1) * step;
        add_side(&by, 1, from + first, length, step, lines, to + first);
        add_side(&by, order == 1 ? -1 : 1, from + last, length, -step, lines, to + last);
    }
}

static bool filter_axes(const imcl_layout *grid, const int order[3],
                        const imcl_gaussian_params *params, double *samples) {
    const size_t bytes = (size_t)(imcl_layout_pixels(grid) * grid->channels) * sizeof *samples;
    double *spare = malloc(bytes);
    if (!spare)
        return false;
    for (int axis = 0; axis < grid->axes; axis++)
        if (params->sigma[axis] > 0)
            filter_axis(grid, axis, order[axis], params, memcpy(spare, samples, bytes), samples);
    free(spare);
    return true;
}

bool reference_gaussian(const imcl_layout *grid, gaussian_kind kind,
                        const imcl_gaussian_params *params, double *samples) {
    if (kind == GAUSSIAN_PLAIN)
        return filter_axes(grid, params->order, params, samples);
    const size_t count = (size_t)(imcl_layout_pixels(grid) * grid->channels);
    double *sums = calloc(count, sizeof *sums), *term = malloc(count * sizeof *term);
    bool is_done = sums && term;
    for (int axis = 0; is_done && axis < grid->axes; axis++) {
        int order[3] = {0};
        order[axis] = (int)kind;
        if (params->sigma[axis] == 0)
            continue;
        is_done = filter_axes(grid, order, params, memcpy(term, samples, count * sizeof *term));
        for (size_t i = 0; is_done && i < count; i++)
            sums[i] += kind == GAUSSIAN_MAGNITUDE ? term[i] * term[i] : term[i];
    }
    for (size_t i = 0; is_done && i < count; i++)
        samples[i] = kind == GAUSSIAN_MAGNITUDE ? sqrt(sums[i]) : sums[i];
    free(sums);
    free(term);
    return is_done;
}

double reference_gaussian_tolerance(const imcl_layout *grid, gaussian_kind kind,
                                    const imcl_gaussian_params *params) {
    double product = 1, sum = 0;
    for (int axis = 0; axis < grid->axes; axis++) {
        const double s = params->sigma[axis] / grid->spacing[axis];
        const double per_order = gain_per_order(grid, axis, params) / fmax(s, 1);
        product *= pow(per_order, params->order[axis]);
        sum += s > 0 ? pow(per_order, kind) : 0;
    }
    return 1e-5 * (kind == GAUSSIAN_PLAIN ? product : sum);
}
