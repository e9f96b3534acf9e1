#include "ops/pack.h"
#include "imcl/kernel.h"
#include "ops/defines.h"
#include "ops/tuning.h"

#include <stdlib.h>

// Where a word's pixels are adjacent, a few rows fill a line of the bitmap's memory. Where they are
// not, neighbouring rows are, and many together make the reads wide.
enum { BAND_OF_ROWS = 8, BAND_OF_COLUMNS = 64 };

static int64_t words_per_row(const imcl_layout *mask, const int axes[3]) {
    return imcl_divide_up(mask->size[axes[0]], IMCL_WORD_BITS);
}

int64_t imcl_bitmap_words(const imcl_layout *mask, const int axes[3]) {
    return words_per_row(mask, axes) * mask->size[axes[1]] * mask->size[axes[2]];
}

imcl_status imcl_pack(imcl_image *mask, const int axes[3], imcl_packing what, cl_mem bitmap) {
    imcl_context *context = imcl_image_context(mask);
    const imcl_layout *layout = &mask->layout;
    const imcl_layout stored = imcl_image_device_layout(mask);
    const bool is_across = llabs(stored.stride[axes[0]]) > llabs(stored.stride[axes[1]]);
    const int simd = is_across ? imcl_tuning_for(context).simd : 1;
    const int64_t rows = imcl_divide_up(layout->size[axes[1]], simd) * layout->size[axes[2]];
    const int band = imcl_power_of_two(rows, is_across ? BAND_OF_COLUMNS : BAND_OF_ROWS);
    const int64_t items = imcl_divide_up(rows, band) * band * words_per_row(layout, axes);

    imcl_defines defines = {""};
    imcl_define_axes(&defines, axes);
    imcl_define_mask(&defines, layout->type);
    imcl_define(&defines, "BAND", band);
    imcl_define(&defines, "SIMD", simd);
    imcl_define(&defines, "OF_RIMS", what == IMCL_PACK_RIMS);
    const imcl_kernel kernel = {"#include \"imcl/pack.cl\"", defines.text, "pack_mask"};
    const imcl_arg args[] = {imcl_arg_image(mask, IMCL_READ), imcl_arg_buffer(bitmap),
                             imcl_arg_u32(what == IMCL_PACK_ZEROS ? UINT32_MAX : 0)};
    return imcl_launch_items(context, &kernel, items, args, IMCL_COUNT(args));
}
