// A rank is an unsigned integer that rises with a value, as cl/common/rank.cl makes them.
#ifndef IMCL_OPS_RANK_H
#define IMCL_OPS_RANK_H

#include "ops/defines.h"

// VALUE, BITS, VALUE_IS_SIGNED and VALUE_IS_FLOAT.
void imcl_define_ranks(imcl_defines *defines, imcl_type type);

// An integer type must hold `value`. For f32 it is rounded.
uint64_t imcl_rank_of(imcl_type type, double value);
double imcl_value_of_rank(imcl_type type, uint64_t rank);

#endif
