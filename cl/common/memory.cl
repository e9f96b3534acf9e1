// Ways to memory that a CPU needs spelled out.
#ifndef IMCL_COMMON_MEMORY_CL
#define IMCL_COMMON_MEMORY_CL

// The vector that starts at `pointer`, in that address space. PoCL cuts vload and vstore into
// pieces, and a load that follows must then wait.
#define UNALIGNED(space, type, pointer)                                                            \
    ((space struct __attribute__((packed)) { type value; } *)(pointer))->value

// PoCL's prefetch() does nothing.
#if defined(__x86_64__) || defined(__aarch64__)
#define PREFETCH(pointer) __builtin_prefetch((const void *)(size_t)(pointer))
#else
#define PREFETCH(pointer)
#endif

#endif
