#include "runtime/types.h"
#include "runtime/error.h"

static const struct {
    size_t size;
    const char *name, *cl_name;
} types[] = {
    {1, "u8", "uchar"},  {1, "i8", "char"},    {2, "u16", "ushort"}, {2, "i16", "short"},
    {4, "u32", "uint"},  {4, "i32", "int"},    {8, "u64", "ulong"},  {8, "i64", "long"},
    {4, "f32", "float"}, {8, "f64", "double"},
};

size_t imcl_type_size(imcl_type type) {
    return (size_t)type < IMCL_COUNT(types) ? types[type].size : 0;
}

const char *imcl_type_name(imcl_type type) {
    return imcl_type_size(type) ? types[type].name : "invalid";
}

const char *imcl_type_cl_name(imcl_type type) {
    return imcl_type_size(type) ? types[type].cl_name : "invalid";
}

imcl_type imcl_type_bits(imcl_type type) {
    const size_t size = imcl_type_size(type);
    return size == 1 ? IMCL_U8 : size == 2 ? IMCL_U16 : size == 4 ? IMCL_U32 : IMCL_U64;
}

bool imcl_type_is_float(imcl_type type) {
    return type == IMCL_F32 || type == IMCL_F64;
}

bool imcl_type_is_signed(imcl_type type) {
    return type != imcl_type_bits(type);
}

imcl_type imcl_type_widened(imcl_type type) {
    if (imcl_type_size(type) >= 4)
        return type;
    return imcl_type_is_signed(type) ? IMCL_I32 : IMCL_U32;
}

uint64_t imcl_type_max(imcl_type type) {
    const size_t bits = 8 * imcl_type_size(type);
    return (bits == 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1) >> imcl_type_is_signed(type);
}
