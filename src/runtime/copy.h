// Copying strided arrays on the host.
#ifndef IMCL_RUNTIME_COPY_H
#define IMCL_RUNTIME_COPY_H

#include "runtime/layout.h"

// Copies `count` pieces of `bytes`, which lie a step apart on each side.
void imcl_copy_steps(char *to, int64_t to_step, const char *from, int64_t from_step, size_t bytes,
                     int64_t count);
// Copies the pixels of two host arrays that differ in their strides alone.
void imcl_layout_copy(const imcl_layout *from_layout, const void *from,
                      const imcl_layout *to_layout, void *to);

#endif
