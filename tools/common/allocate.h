#ifndef TOOLS_COMMON_ALLOCATE_H
#define TOOLS_COMMON_ALLOCATE_H

#include <stddef.h>

// Like calloc. The first reports a failure.
void *allocate(size_t bytes);
void *allocate_quietly(size_t bytes);

#endif
