// Masks as bitmaps: see cl/common/bitmap.cl.
#ifndef IMCL_OPS_PACK_H
#define IMCL_OPS_PACK_H

#include "runtime/image.h"

enum { IMCL_WORD_BITS = 32 };

// `axes` names the mask's axes that serve as the bitmap's x, y and z.
int64_t imcl_bitmap_words(const imcl_layout *mask, const int axes[3]);

// Sets the bits of the non-zero pixels or, with `of_zeros`, of the others. A call must be open.
imcl_status imcl_pack(imcl_image *mask, const int axes[3], bool of_zeros, cl_mem bitmap);

#endif
