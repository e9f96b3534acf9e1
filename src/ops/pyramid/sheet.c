#include "ops/pyramid/sheet.h"
#include "ops/check.h"

#include <stdlib.h>

// A stride along a single pixel is never used, and may be anything.
static int64_t used_stride(int64_t stride, int64_t count) {
    return count > 1 ? stride : 0;
}

imcl_status imcl_check_sheet(const char *operation, const char *role, const imcl_image *image,
                             bool may_be_signed) {
    const imcl_layout layout = imcl_image_device_layout(image);
    const imcl_type type = layout.type;
    if (layout.size[2] > 1)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: %s is %s; it must be 2D", operation, role,
                         imcl_layout_size_text(&layout).text);
    if (!may_be_signed)
        IMCL_TRY(imcl_check_has_white(operation, role, image));
    else if (type != IMCL_F32 && imcl_type_size(type) != 2 && type != IMCL_U8)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: %s is %s; it must be u8, u16, i16 or f32",
                         operation, role, imcl_type_name(type));
    if (imcl_layout_pixels(&layout) > 1 << 30)
        return IMCL_FAIL(IMCL_ERROR_LIMIT, "%s: %s is %s; the limit is 2^30 pixels", operation,
                         role, imcl_layout_size_text(&layout).text);
    const int64_t longest = imcl_max(imcl_max(llabs(used_stride(layout.stride[0], layout.size[0])),
                                              llabs(used_stride(layout.stride[1], layout.size[1]))),
                                     llabs(used_stride(layout.channel_stride, layout.channels)));
    if (longest > INT32_MAX)
        return IMCL_FAIL(IMCL_ERROR_LIMIT,
                         "%s: %s has a stride of %lld bytes; the limit is 2^31 - 1", operation,
                         role, (long long)longest);
    return IMCL_OK;
}

static imcl_sheet_type sheet_type(imcl_type type) {
    switch (type) {
    case IMCL_U8:
        return IMCL_SHEET_U8;
    case IMCL_U16:
        return IMCL_SHEET_U16;
    case IMCL_I16:
        return IMCL_SHEET_I16;
    default:
        return IMCL_SHEET_F32;
    }
}

// Rows follow memory, unless they would be short and the other way is longer.
imcl_sheet_grid imcl_sheet_grid_for(const imcl_image *finest, int span, int least_row) {
    const imcl_layout layout = imcl_image_device_layout(finest);
    int order[4];
    imcl_layout_order(&layout, order);
    int along = order[order[0] == IMCL_CHANNELS] == 1;
    if (layout.size[along] < least_row && layout.size[!along] > layout.size[along])
        along = !along;
    return (imcl_sheet_grid){span, along, {layout.size[along], layout.size[!along]}};
}

imcl_sheet imcl_sheet_of(const imcl_image *image, int channels, const imcl_sheet_grid *grid,
                         bool is_halved) {
    enum { GPU_SPAN = 4 };
    const int run = grid->span == GPU_SPAN ? GPU_SPAN >> is_halved : 1;
    if (!image)
        return (imcl_sheet){0};
    const imcl_layout layout = imcl_image_device_layout(image);
    const int x = grid->is_turned, y = !x;
    const imcl_sheet_view view = {imcl_image_device_offset(image),
                                  (cl_int)used_stride(layout.stride[x], layout.size[x]),
                                  (cl_int)used_stride(layout.stride[y], layout.size[y]),
                                  (cl_int)used_stride(layout.channel_stride, layout.channels)};
    imcl_sheet sheet = {view, sheet_type(layout.type), IMCL_SCATTERED};
    const int sample = (int)imcl_type_size(layout.type), alignment = run * sample;
    if (layout.size[x] % run || view.offset % alignment || view.pitch % alignment)
        return sheet;
    if (view.step == sample && view.channel_step % alignment == 0)
        sheet.order = IMCL_PLANAR;
    else if (channels > 1 && view.step == channels * sample && view.channel_step == sample)
        sheet.order = IMCL_INTERLEAVED;
    return sheet;
}

void imcl_define_sheet(imcl_defines *defines, const char *type_name, const char *order_name,
                       const imcl_sheet *sheet) {
    imcl_define(defines, type_name, (int)sheet->type);
    imcl_define(defines, order_name, (int)sheet->order);
}

imcl_defines imcl_sheet_defines(const imcl_tuning *tuning, int channels) {
    // Without it, a GPU spends three more instructions on each root, power and division.
    imcl_defines defines = {"-cl-denorms-are-zero"};
    imcl_define(&defines, "SPAN", tuning->row_span);
    imcl_define(&defines, "GROUP", tuning->block_group);
    imcl_define(&defines, "TILE_BLOCKS", tuning->tile_blocks);
    imcl_define(&defines, "REDUCE_ROWS", tuning->reduce_rows);
    imcl_define(&defines, "CHANNELS", channels);
    return defines;
}

imcl_tiling imcl_tile_blocks(const imcl_tuning *tuning, const int64_t size[2], int block_rows) {
    const int64_t blocks[3] = {imcl_divide_up(size[0], tuning->row_span),
                               imcl_divide_up(size[1], block_rows), 1};
    const int weights[3] = {1, tuning->block_aspect, 1};
    int tile[3];
    imcl_tiling tiling = {imcl_shape_tile(blocks, weights, tuning->tile_blocks, tile), 0};
    while (2 << tiling.width_bits <= tile[0])
        tiling.width_bits++;
    return tiling;
}
