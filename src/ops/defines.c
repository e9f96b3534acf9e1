#include "ops/defines.h"
#include "runtime/error.h"
#include "runtime/layout.h"

#include <string.h>

// Without snprintf, which would take microseconds of a small image's call.
static void append(imcl_defines *defines, const char *name, const char *value) {
    const char *const parts[] = {" -D", name, "=", value};
    char *next = defines->text + strlen(defines->text);
    for (size_t i = 0; i < IMCL_COUNT(parts); i++)
        for (const char *from = parts[i]; *from && next < defines->text + sizeof defines->text - 1;)
            *next++ = *from++;
    *next = 0;
}

void imcl_define(imcl_defines *defines, const char *name, int value) {
    char text[16], *first = text + sizeof text;
    *--first = 0;
    do
        *--first = (char)('0' + value % 10);
    while (value /= 10);
    append(defines, name, first);
}

void imcl_define_type(imcl_defines *defines, const char *name, imcl_type type) {
    append(defines, name, imcl_type_cl_name(type));
}

void imcl_define_index(imcl_defines *defines, int64_t items) {
    imcl_define_type(defines, "INDEX", items <= INT32_MAX ? IMCL_U32 : IMCL_U64);
}

void imcl_define_mask(imcl_defines *defines, imcl_type type) {
    imcl_define_type(defines, "PIXEL", imcl_type_bits(type));
    imcl_define(defines, "IS_FLOAT", imcl_type_is_float(type));
}

void imcl_define_axes(imcl_defines *defines, const int axes[3]) {
    imcl_define(defines, "AXIS_X", axes[0]);
    imcl_define(defines, "AXIS_Y", axes[1]);
    imcl_define(defines, "AXIS_Z", axes[2]);
}
