#ifndef IMCL_RUNTIME_HOST_MEMORY_H
#define IMCL_RUNTIME_HOST_MEMORY_H

#include <stddef.h>

// Memory in huge pages, or NULL if it is too little for them or there are none. Release it with
// free.
void *imcl_allocate_huge(size_t bytes);

// Like malloc, for a result that is about to be downloaded whole. Release it with free.
void *imcl_allocate_result(size_t bytes);

#endif
