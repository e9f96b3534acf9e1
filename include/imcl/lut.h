// Colour LUTs: a curve for each of R, G and B, a 3D table, or the curves and then the table.
#ifndef IMCL_LUT_H
#define IMCL_LUT_H

#include "imcl/resample.h"
#include "imcl/table.h"

typedef struct imcl_lut imcl_lut;

// Read a .cube file, in Adobe's dialect or Resolve's, whatever the locale. A file that cannot be
// read is IMCL_ERROR_FILE, and the message has the line of a fault.
// Limits: 256 nodes a side, 2^20 in a curve, and 2^31 bytes.
IMCL_API imcl_status imcl_lut_read(const char *path, imcl_lut **lut);
IMCL_API imcl_status imcl_lut_parse(const char *text, size_t bytes, imcl_lut **lut);

// A LUT that shares these tables, and keeps them alive. One of the two may be NULL.
//
// curves  three tables of one axis and one channel
// cube    three finite channels, with red along x, green along y and blue along z
IMCL_API imcl_status imcl_lut_create(imcl_table *const curves[3], imcl_table *cube, imcl_lut **lut);
// NULL is allowed.
IMCL_API void imcl_lut_release(imcl_lut *lut);

// The LUT's own tables, or NULL; do not release them. Mapping one changes the LUT.
IMCL_API imcl_table *imcl_lut_curve(const imcl_lut *lut, int channel);
IMCL_API imcl_table *imcl_lut_cube(const imcl_lut *lut);

typedef struct imcl_lut_params {
    size_t struct_size;
    imcl_interpolation interpolation; // of the cube: tetrahedral or linear. Curves are linear.
    double strength;                  // from 0, which gives the input, to 1
} imcl_lut_params;

#define IMCL_LUT_DEFAULTS                                                                          \
    { sizeof(imcl_lut_params), IMCL_TETRAHEDRAL, 1 }

// `input` and `output` have the same sizes, are both RGB or both RGBA, and may overlap. Each is u8,
// u16 or f32, of which 255, 65535 and 1 are white. Integers round and saturate; f32 is not clamped.
// Alpha is left alone. Colours outside a table's edges are clamped to them.
IMCL_API imcl_status imcl_lut_apply(const imcl_lut *lut, imcl_image *input, imcl_image *output,
                                    const imcl_lut_params *params);

#endif
