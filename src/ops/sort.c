#include "ops/sort.h"
#include "ops/defines.h"
#include "ops/scan.h"
#include "ops/tuning.h"
#include "runtime/layout.h"

enum { DIGIT_BITS = 4, DIGITS = 1 << DIGIT_BITS, MIN_EACH = 8, MAX_EACH = 32, FEW_ITEMS = 4096 };

imcl_status imcl_sort(imcl_context *context, cl_mem keys, imcl_type type, uint64_t key_bits,
                      uint32_t count, cl_mem *order) {
    // Short rows are quick, and long ones leave fewer counts to scan.
    const int each = imcl_power_of_two(imcl_max(count / FEW_ITEMS, MIN_EACH), MAX_EACH);
    const int64_t items = imcl_divide_up(count, each);
    cl_mem counts = NULL, spare = NULL;
    IMCL_TRY(imcl_scratch(context, (size_t)items * DIGITS * sizeof(cl_uint), &counts));
    IMCL_TRY(imcl_scratch(context, count * sizeof(cl_uint), &spare));

    imcl_defines defines = {""};
    imcl_define_type(&defines, "KEY", imcl_type_bits(type));
    imcl_define(&defines, "IS_SIGNED", imcl_type_is_signed(type));
    const imcl_kernel counter = {"#include \"imcl/sort.cl\"", defines.text, "count_digits"};
    const imcl_kernel mover = {counter.source, defines.text, "move_by_digit"};
    for (uint32_t shift = 0; shift < 64 && key_bits >> shift; shift += DIGIT_BITS) {
        const imcl_arg args[] = {imcl_arg_buffer(keys), imcl_arg_buffer(*order),
                                 imcl_arg_u32(count),   imcl_arg_u32((uint32_t)each),
                                 imcl_arg_u32(shift),   imcl_arg_buffer(counts),
                                 imcl_arg_buffer(spare)};
        IMCL_TRY(imcl_launch_items(context, &counter, items, args, IMCL_COUNT(args) - 1));
        IMCL_TRY(imcl_scan(context, counts, items * DIGITS, NULL));
        IMCL_TRY(imcl_launch_items(context, &mover, items, args, IMCL_COUNT(args)));
        cl_mem sorted = spare;
        spare = *order;
        *order = sorted;
    }
    return IMCL_OK;
}
