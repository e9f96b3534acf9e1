#include "ops/rank.h"
#include "runtime/layout.h"

#include <string.h>

void imcl_define_ranks(imcl_defines *defines, imcl_type type) {
    imcl_define_type(defines, "VALUE", imcl_type_bits(type));
    imcl_define_type(defines, "BITS", imcl_type_bits(imcl_type_widened(type)));
    imcl_define(defines, "VALUE_IS_SIGNED", imcl_type_is_signed(type));
    imcl_define(defines, "VALUE_IS_FLOAT", imcl_type_is_float(type));
}

static uint64_t sign_of(imcl_type type) {
    return imcl_type_is_signed(type) ? imcl_type_max(imcl_type_bits(type)) / 2 + 1 : 0;
}

uint64_t imcl_rank_of(imcl_type type, double value) {
    const uint64_t sign = sign_of(type);
    if (!imcl_type_is_float(type))
        return value < 0 ? sign - (uint64_t)-value : sign + (uint64_t)value;
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    if (type == IMCL_F32) {
        const float narrow = (float)value;
        uint32_t low_bits = 0;
        memcpy(&low_bits, &narrow, sizeof low_bits);
        bits = low_bits;
    }
    return bits & sign ? ~bits & (sign - 1) : bits ^ sign;
}

double imcl_value_of_rank(imcl_type type, uint64_t rank) {
    const uint64_t sign = sign_of(type);
    if (!imcl_type_is_float(type))
        return rank < sign ? -(double)(sign - rank) : (double)(rank - sign);
    const uint64_t bits = rank & sign ? rank ^ sign : ~rank;
    const uint32_t low_bits = (uint32_t)bits;
    double wide = 0;
    float narrow = 0;
    memcpy(&wide, &bits, sizeof wide);
    memcpy(&narrow, &low_bits, sizeof narrow);
    return type == IMCL_F64 ? wide : narrow;
}
