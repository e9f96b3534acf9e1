// Masks as bitmaps: see cl/common/bitmap.cl.
#ifndef IMCL_OPS_PACK_H
#define IMCL_OPS_PACK_H

#include "runtime/image.h"

enum { IMCL_WORD_BITS = 32 };

// `axes` names the mask's axes that serve as the bitmap's x, y and z.
int64_t imcl_bitmap_words(const imcl_layout *mask, const int axes[3]);

// The pixels whose bits are set. A rim differs from a neighbour along the bitmap's x.
typedef enum imcl_packing { IMCL_PACK_NON_ZEROS, IMCL_PACK_ZEROS, IMCL_PACK_RIMS } imcl_packing;

// A call must be open.
imcl_status imcl_pack(imcl_image *mask, const int axes[3], imcl_packing what, cl_mem bitmap);

#endif
