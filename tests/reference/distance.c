#include "reference/distance.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static bool is_object(const uint8_t *mask, int64_t voxel, const imcl_distance_params *params) {
    return (mask[voxel] != 0) != params->invert;
}

static bool is_site_for(const uint8_t *mask, int64_t site, int64_t voxel,
                        const imcl_distance_params *params) {
    if (params->per_label)
        return mask[site] != mask[voxel] || (!mask[voxel] && !params->is_signed);
    return is_object(mask, site, params) == (params->is_signed && !is_object(mask, voxel, params));
}

static double sign_of(const uint8_t *mask, int64_t voxel, const imcl_distance_params *params) {
    return params->is_signed && is_object(mask, voxel, params) ? -1 : 1;
}

static double square_between(const imcl_layout *grid, int64_t a, int64_t b) {
    double sum = 0;
    for (int axis = 0; axis < grid->axes; axis++) {
        const int64_t size = grid->size[axis];
        const double length = (double)(a % size - b % size) * grid->spacing[axis];
        sum += length * length;
        a /= size, b /= size;
    }
    return sum;
}

void reference_distance_by_pairs(const imcl_layout *grid, const uint8_t *mask,
                                 const imcl_distance_params *params, double *squares) {
    const int64_t count = imcl_layout_pixels(grid);
    for (int64_t voxel = 0; voxel < count; voxel++) {
        double least = INFINITY;
        for (int64_t site = 0; site < count; site++)
            if (is_site_for(mask, site, voxel, params))
                least = fmin(least, square_between(grid, voxel, site));
        squares[voxel] = least * sign_of(mask, voxel, params);
    }
}

typedef struct parabola {
    double position, height, lowest_from;
} parabola;

// Felzenszwalb and Huttenlocher's method: a stack of the parabolas that are lowest somewhere.
static void relax_line(double *line, int64_t step, int64_t length, double weight, parabola *stack) {
    int64_t count = 0;
    for (int64_t i = 0; i < length; i++) {
        parabola next = {(double)i, line[i * step], -INFINITY};
        if (isinf(next.height))
            continue;
        for (; count > 0; count--) {
            const parabola *top = &stack[count - 1];
            const double gap = next.position - top->position;
            next.lowest_from =
                top->position + gap / 2 + (next.height - top->height) / (2 * weight * gap);
            if (next.lowest_from > top->lowest_from)
                break;
        }
        stack[count++] = next;
    }
    for (int64_t i = 0, at = 0; i < length && count > 0; i++) {
        while (at + 1 < count && stack[at + 1].lowest_from < (double)i)
            at++;
        const double gap = (double)i - stack[at].position;
        line[i * step] = stack[at].height + weight * gap * gap;
    }
}

static bool relax_axis(const imcl_layout *grid, int axis, int64_t step, double *squares) {
    const int64_t length = grid->size[axis], lines = imcl_layout_pixels(grid) / length;
    const double weight = grid->spacing[axis] * grid->spacing[axis];
    bool had_memory = true;
#pragma omp parallel reduction(&& : had_memory)
    {
        parabola *stack = malloc((size_t)length * sizeof *stack);
        had_memory = stack != NULL;
#pragma omp for
        for (int64_t line = 0; line < lines; line++)
            if (stack)
                relax_line(squares + line / step * step * length + line % step, step, length,
                           weight, stack);
        free(stack);
    }
    return had_memory;
}

static bool squares_to(const imcl_layout *grid, const uint8_t *mask,
                       const imcl_distance_params *params, bool to_object, double *squares) {
    const int64_t count = imcl_layout_pixels(grid);
#pragma omp parallel for
    for (int64_t voxel = 0; voxel < count; voxel++)
        squares[voxel] = is_object(mask, voxel, params) == to_object ? 0 : INFINITY;
    int64_t step = 1;
    for (int axis = 0; axis < grid->axes; step *= grid->size[axis++])
        if (!relax_axis(grid, axis, step, squares))
            return false;
    return true;
}

// One label after another, as a mask of its own.
static bool squares_per_label(const imcl_layout *grid, const uint8_t *labels,
                              const imcl_distance_params *params, double *squares) {
    const int64_t count = imcl_layout_pixels(grid);
    uint8_t *mask = calloc((size_t)count, 1);
    double *own = malloc((size_t)count * sizeof *own);
    bool had_memory = mask && own, is_present[UINT8_MAX + 1] = {false};
    for (int64_t voxel = 0; voxel < count; voxel++)
        is_present[labels[voxel]] = true;
    for (int label = 0; had_memory && label <= UINT8_MAX; label++) {
        if (!is_present[label])
            continue;
        for (int64_t voxel = 0; voxel < count; voxel++)
            mask[voxel] = labels[voxel] == label && (label || params->is_signed);
        had_memory = squares_to(grid, mask, params, false, own);
        for (int64_t voxel = 0; voxel < count; voxel++)
            if (labels[voxel] == label)
                squares[voxel] = own[voxel] * sign_of(labels, voxel, params);
    }
    free(mask);
    free(own);
    return had_memory;
}

bool reference_distance_by_lines(const imcl_layout *grid, const uint8_t *mask,
                                 const imcl_distance_params *params, double *squares) {
    if (params->per_label)
        return squares_per_label(grid, mask, params, squares);
    if (!squares_to(grid, mask, params, params->is_signed, squares))
        return false;
    if (!params->is_signed)
        return true;
    const int64_t count = imcl_layout_pixels(grid);
    double *inside = malloc((size_t)count * sizeof *inside);
    const bool had_memory = inside && squares_to(grid, mask, params, false, inside);
    for (int64_t voxel = 0; had_memory && voxel < count; voxel++)
        squares[voxel] -= inside[voxel];
    free(inside);
    return had_memory;
}

static bool is_close(double got, double wanted, double tolerance) {
    return isinf(wanted) ? got == wanted : fabs(got - wanted) <= tolerance * fabs(wanted);
}

typedef struct promise {
    double distance, site_square; // the relative errors allowed
} promise;

static promise promise_for(const imcl_layout *grid, const imcl_distance_params *params,
                           imcl_type type) {
    bool is_equal = true;
    for (int axis = 1; axis < grid->axes; axis++)
        is_equal = is_equal && grid->spacing[axis] == grid->spacing[0];
    if (!is_equal)
        return (promise){1e-6, 2e-6};
    if (params->squared && grid->spacing[0] == 1)
        return (promise){0, 0};
    // Half the epsilon is the least that an ulp can be. In f64 the reference rounds as much.
    return (promise){type == IMCL_F32 ? 4 * FLT_EPSILON / 2 : 4 * DBL_EPSILON, 4 * DBL_EPSILON};
}

static bool distance_is_right(const distance_result *result, int64_t voxel, double square,
                              bool squared, double tolerance) {
    const double wanted = squared ? square : copysign(sqrt(fabs(square)), square);
    if (result->type == IMCL_F64)
        return is_close(((const double *)result->distances)[voxel], wanted, tolerance);
    return is_close(((const float *)result->distances)[voxel], (float)wanted, tolerance);
}

// The site's index; -1 if all coordinates are -1, and -2 if they lie outside the image.
static int64_t site_of(const imcl_layout *grid, const int32_t *coordinates) {
    int64_t site = 0;
    int outside = 0, missing = 0;
    for (int axis = grid->axes - 1; axis >= 0; axis--) {
        site = site * grid->size[axis] + coordinates[axis];
        outside += coordinates[axis] < 0 || coordinates[axis] >= grid->size[axis];
        missing += coordinates[axis] == -1;
    }
    return missing == grid->axes ? -1 : outside ? -2 : site;
}

int64_t reference_distance_first_error(const imcl_layout *grid, const uint8_t *mask,
                                       const imcl_distance_params *params, const double *squares,
                                       const distance_result *result) {
    const promise allowed = promise_for(grid, params, result->type);
    const int64_t count = imcl_layout_pixels(grid);
    int64_t first = count;
#pragma omp parallel for reduction(min : first)
    for (int64_t voxel = 0; voxel < count; voxel++) {
        const double square = squares[voxel];
        bool is_right = !result->distances ||
                        distance_is_right(result, voxel, square, params->squared, allowed.distance);
        if (is_right && result->nearest) {
            const int64_t site = site_of(grid, result->nearest + voxel * grid->axes);
            is_right = isinf(square) ? site == -1
                                     : site >= 0 && is_site_for(mask, site, voxel, params) &&
                                           is_close(square_between(grid, voxel, site), fabs(square),
                                                    allowed.site_square);
        }
        if (!is_right && voxel < first)
            first = voxel;
    }
    return first < count ? first : -1;
}
