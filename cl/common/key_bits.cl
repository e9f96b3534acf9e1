// Gathers the bits that any key has, in two uints. They tell a sort how many passes it needs.
#ifndef IMCL_COMMON_KEY_BITS_CL
#define IMCL_COMMON_KEY_BITS_CL

#include "imcl/common/image.cl"

IMCL_INLINE void note_key_bits(volatile global uint *bits, KEY key) {
    for (int i = 0; i < (sizeof(KEY) + sizeof(uint) - 1) / sizeof(uint); i++)
        if ((uint)((ulong)key >> 32 * i) & ~bits[i])
            atomic_or(&bits[i], (ulong)key >> 32 * i);
}

#endif
