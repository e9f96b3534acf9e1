#include "ops/masks/masks.h"
#include "ops/rank.h"
#include "ops/words.h"

#include <float.h>
#include <math.h>

enum { GROUPS_PER_UNIT = 8, SOURCE_ARGS = 5, MOST_OWN_ARGS = 4 };

static imcl_status launch(const imcl_counted *counted, const char *name, const imcl_arg *own,
                          size_t own_count, cl_mem words) {
    imcl_context *context = imcl_image_context(counted->values);
    const int group = imcl_tuning_for(context).tile_group;
    const int64_t turns = imcl_divide_up(imcl_count_blocks(counted->values), group);
    const int64_t rounds =
        imcl_divide_up(turns, (int64_t)GROUPS_PER_UNIT * context->device.compute_units);
    imcl_defines defines = imcl_block_defines(counted->values, IMCL_U8);
    imcl_define_ranks(&defines, counted->values->layout.type);
    imcl_define(&defines, "GROUP", group);
    imcl_define(&defines, "HAS_MASK", counted->mask != NULL);
    imcl_define(&defines, "LOCAL_BINS",
                imcl_halve_to_fit(imcl_tuning_for(context).local_bins, sizeof(cl_uint),
                                  context->device.local_bytes / 2));
    const imcl_kernel kernel = {"#include \"imcl/masks/histogram.cl\"", defines.text, name};
    imcl_arg args[SOURCE_ARGS + MOST_OWN_ARGS + 1] = {
        imcl_arg_image(counted->values, IMCL_READ), imcl_arg_image(counted->mask, IMCL_READ),
        imcl_arg_u32((uint32_t)rounds), imcl_arg_u32(counted->lowest),
        imcl_arg_u32(counted->highest)};
    for (size_t i = 0; i < own_count; i++)
        args[SOURCE_ARGS + i] = own[i];
    args[SOURCE_ARGS + own_count] = imcl_arg_buffer(words);
    return imcl_launch_groups(context, &kernel, imcl_divide_up(turns, rounds), group, args,
                              SOURCE_ARGS + own_count + 1);
}

// The kernel raises the results from zero.
static imcl_status gather(const imcl_counted *counted, const char *name, const imcl_arg *own,
                          size_t own_count, uint32_t *results, uint32_t count) {
    imcl_context *context = imcl_image_context(counted->values);
    cl_mem words = NULL;
    IMCL_TRY(imcl_borrow_zeros(context, count, &words));
    IMCL_RETRY(context, launch(counted, name, own, own_count, words));
    return imcl_fetch_words(context, words, count, results);
}

imcl_status imcl_narrow_to_present(imcl_counted *counted) {
    uint32_t range[2];
    IMCL_TRY(gather(counted, "find_range", NULL, 0, range, IMCL_COUNT(range)));
    counted->lowest = ~range[0];
    counted->highest = range[1];
    return IMCL_OK;
}

double imcl_float_bin_width(const imcl_counted *counted, uint32_t bins) {
    const double span = imcl_value_of_rank(IMCL_F32, counted->highest) -
                        imcl_value_of_rank(IMCL_F32, counted->lowest);
    return span > 0 ? fmax(span / bins, FLT_MIN) : 0;
}

imcl_status imcl_count_bins(const imcl_counted *counted, int shift, uint32_t bins,
                            uint32_t *counts) {
    double half_least = 0, scale = 0;
    if (shift < 0) {
        half_least = imcl_value_of_rank(IMCL_F32, counted->lowest) / 2;
        scale = 2 / fmax(imcl_float_bin_width(counted, bins), FLT_MIN);
    }
    const imcl_arg own[MOST_OWN_ARGS] = {imcl_arg_u32(shift < 0 ? 0 : (uint32_t)shift),
                                         imcl_arg_f32((float)half_least),
                                         imcl_arg_f32((float)scale), imcl_arg_u32(bins)};
    return gather(counted, "count_bins", own, IMCL_COUNT(own), counts, bins);
}
