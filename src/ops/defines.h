// The -D defines of one program.
#ifndef IMCL_OPS_DEFINES_H
#define IMCL_OPS_DEFINES_H

#include "imcl/layout.h"

typedef struct imcl_defines {
    char text[1024];
} imcl_defines;

// `value` is not negative.
void imcl_define(imcl_defines *defines, const char *name, int value);
void imcl_define_type(imcl_defines *defines, const char *name, imcl_type type);
// INDEX, an unsigned type that can count `items`, also when they are rounded up to whole groups.
void imcl_define_index(imcl_defines *defines, int64_t items);
// PIXEL and IS_FLOAT, for cl/common/pack.cl.
void imcl_define_mask(imcl_defines *defines, imcl_type type);
// AXIS_X, AXIS_Y and AXIS_Z, for IMCL_OPEN_AXES.
void imcl_define_axes(imcl_defines *defines, const int axes[3]);

#endif
