// Images that show a kernel's wrong addresses.
#ifndef TESTS_SUPPORT_IMAGES_H
#define TESTS_SUPPORT_IMAGES_H

#include "support/support.h"

// An output on the device, between guards that show a write past its ends.
typedef struct guarded {
    imcl_image *whole, *image;
    uint8_t *bytes;
} guarded;

guarded make_guarded(imcl_context *context, const imcl_layout *layout);
// Checks the guards, and gives the packed pixels, or NULL if there is no image.
const void *read_guarded(const guarded *output);
void release_guarded(const guarded *output);

// Padded, with its axes and channels in a random order in memory, and some of them flipped. It may
// lie in `host`, which has room for one more pixel and channel along each axis.
imcl_image *tangled_image(imcl_context *context, imcl_layout layout, void *host, uint64_t *seed);

#endif
