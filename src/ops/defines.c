#include "ops/defines.h"

#include <stdio.h>
#include <string.h>

static void append(imcl_defines *defines, const char *name, const char *value) {
    const size_t used = strlen(defines->text);
    snprintf(defines->text + used, sizeof defines->text - used, " -D%s=%s", name, value);
}

void imcl_define(imcl_defines *defines, const char *name, int value) {
    char digits[16];
    snprintf(digits, sizeof digits, "%d", value);
    append(defines, name, digits);
}

void imcl_define_type(imcl_defines *defines, const char *name, imcl_type type) {
    append(defines, name, imcl_type_cl_name(type));
}

void imcl_define_axes(imcl_defines *defines, const int axes[3]) {
    imcl_define(defines, "AXIS_X", axes[0]);
    imcl_define(defines, "AXIS_Y", axes[1]);
    imcl_define(defines, "AXIS_Z", axes[2]);
}
