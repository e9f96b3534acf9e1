// Interpolation in double, as sums of weighted nodes.
#ifndef REFERENCE_TABLE_H
#define REFERENCE_TABLE_H

#include "imcl/lut.h"

// One channel of packed pixels, at an index that is clamped to them.
double reference_linear(const imcl_layout *layout, const void *pixels, int channel,
                        const double index[3]);

double reference_lookup(const imcl_table_layout *layout, const float *values, int channel,
                        const double *point, imcl_interpolation interpolation);

// What rounding the index to a float may cost, for values whose range is 1.
double reference_lookup_tolerance(const imcl_table_layout *layout);

#endif
