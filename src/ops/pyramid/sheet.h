// The host's side of cl/pyramid/sheet.cl and tiles.cl.
#ifndef IMCL_OPS_PYRAMID_SHEET_H
#define IMCL_OPS_PYRAMID_SHEET_H

#include "ops/defines.h"
#include "ops/tuning.h"

typedef enum imcl_sheet_type {
    IMCL_SHEET_U8,
    IMCL_SHEET_U16,
    IMCL_SHEET_I16,
    IMCL_SHEET_F32,
    IMCL_SHEET_MIXED,
} imcl_sheet_type;

typedef enum imcl_sheet_order {
    IMCL_SCATTERED,
    IMCL_INTERLEAVED,
    IMCL_PLANAR,
    IMCL_PADDED,
} imcl_sheet_order;

enum { IMCL_SHEET_CHANNELS = 4, IMCL_BLOCK_ROWS = 2 };

typedef struct imcl_sheet_view {
    cl_long offset;
    cl_int step, pitch, channel_step;
} imcl_sheet_view;

typedef struct imcl_sheet {
    imcl_sheet_view view;
    imcl_sheet_type type;
    imcl_sheet_order order;
} imcl_sheet;

// The image is 2D, within the limits, and u8, u16, f32 or, if `may_be_signed`, i16.
imcl_status imcl_check_sheet(const char *operation, const char *role, const imcl_image *image,
                             bool may_be_signed);

// How the kernels see an operation's images. They treat x and y alike, so the two can be swapped.
typedef struct imcl_sheet_grid {
    int span;
    bool is_turned;
    int64_t size[2]; // of the finest level, after that
} imcl_sheet_grid;

imcl_sheet_grid imcl_sheet_grid_for(const imcl_image *finest, int span, int least_row);

// For a kernel that takes `channels` of the image's channels, and a span or half of one, at a time.
// NULL stands for an image that is not used.
imcl_sheet imcl_sheet_of(const imcl_image *image, int channels, const imcl_sheet_grid *grid,
                         bool is_halved);

void imcl_define_sheet(imcl_defines *defines, const char *type_name, const char *order_name,
                       const imcl_sheet *sheet);

// The defines that every program with sheets takes.
imcl_defines imcl_sheet_defines(const imcl_tuning *tuning, int channels);

typedef struct imcl_tiling {
    int64_t tiles;
    int width_bits;
} imcl_tiling;

imcl_tiling imcl_tile_blocks(const imcl_tuning *tuning, const int64_t size[2], int block_rows);

#endif
