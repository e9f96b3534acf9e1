// Ways to memory that a CPU needs spelled out.
#ifndef IMCL_COMMON_MEMORY_CL
#define IMCL_COMMON_MEMORY_CL

#include "imcl/common/image.cl"

// The vector that starts at `pointer`, in that address space. PoCL cuts vload and vstore into
// pieces, and a load that follows must then wait.
#define UNALIGNED(space, type, pointer)                                                            \
    ((space struct __attribute__((packed)) { type value; } *)(pointer))->value

// A CPU takes a VECTOR_AT any address, and others only at an aligned one. PoCL's prefetch() does
// nothing.
#if IMCL_IS_CPU
#define VECTOR_AT(type, pointer) UNALIGNED(global, type, pointer)
#define PREFETCH(pointer) __builtin_prefetch((const void *)(size_t)(pointer))
#else
#define VECTOR_AT(type, pointer) (*(global type *)(pointer))
#define PREFETCH(pointer)
#endif

#endif
