#include "reference/table.h"
#include "reference/convert.h"

#include <math.h>

static double node_at(const imcl_layout *layout, const void *pixels, int channel,
                      const int64_t at[3]) {
    const int64_t pixel = (at[2] * layout->size[1] + at[1]) * layout->size[0] + at[0];
    return (double)reference_load(layout->type, pixels,
                                  (size_t)(pixel * layout->channels + channel));
}

static void split(const imcl_layout *layout, const double index[3], int64_t below[3],
                  double rest[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const double inside = fmin(fmax(index[axis], 0), (double)layout->size[axis] - 1);
        below[axis] = (int64_t)inside;
        rest[axis] = inside - (double)below[axis];
    }
}

double reference_linear(const imcl_layout *layout, const void *pixels, int channel,
                        const double index[3]) {
    int64_t below[3];
    double rest[3], sum = 0;
    split(layout, index, below, rest);
    for (int corner = 0; corner < 8; corner++) {
        int64_t at[3];
        double weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            at[axis] = below[axis] + (corner >> axis & 1);
            weight *= corner >> axis & 1 ? rest[axis] : 1 - rest[axis];
        }
        if (weight > 0)
            sum += weight * node_at(layout, pixels, channel, at);
    }
    return sum;
}

// A corner weighs the length of the range of t for which it is the cell's corner "rest > t".
static double tetrahedral(const imcl_layout *layout, const void *pixels, int channel,
                          const double index[3]) {
    int64_t below[3];
    double rest[3], sum = 0;
    split(layout, index, below, rest);
    for (int corner = 0; corner < 8; corner++) {
        int64_t at[3];
        double from = 0, to = 1;
        for (int axis = 0; axis < 3; axis++) {
            at[axis] = below[axis] + (corner >> axis & 1);
            if (corner >> axis & 1)
                to = fmin(to, rest[axis]);
            else
                from = fmax(from, rest[axis]);
        }
        if (to > from)
            sum += (to - from) * node_at(layout, pixels, channel, at);
    }
    return sum;
}

double reference_lookup(const imcl_table_layout *layout, const float *values, int channel,
                        const double *point, imcl_interpolation interpolation) {
    imcl_layout nodes = {.type = IMCL_F32, .channels = layout->channels, .size = {1, 1, 1}};
    double index[3] = {0};
    for (int axis = 0; axis < layout->axes && axis < 3; axis++) {
        nodes.size[axis] = layout->size[axis];
        if (layout->size[axis] > 1)
            index[axis] = (point[axis] - layout->low[axis]) /
                          (layout->high[axis] - layout->low[axis]) *
                          (double)(layout->size[axis] - 1);
    }
    return (interpolation == IMCL_LINEAR ? reference_linear : tetrahedral)(&nodes, values, channel,
                                                                           index);
}

double reference_lookup_tolerance(const imcl_table_layout *layout) {
    double nodes = 3;
    for (int axis = 0; axis < layout->axes; axis++)
        nodes += (double)layout->size[axis];
    return 3e-7 * nodes;
}
