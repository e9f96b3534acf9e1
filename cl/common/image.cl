// Pixel access for any strides.
//
//     kernel void twice(IMCL_IMAGE(input), IMCL_IMAGE(output)) {
//         const imcl_image in = IMCL_OPEN(input), out = IMCL_OPEN(output);
//         const long x = get_global_id(0), y = get_global_id(1);
//         if (x < in.size[0] && y < in.size[1])
//             IMCL_PIXEL(float, out, x, y, 0) = 2 * IMCL_PIXEL(float, in, x, y, 0);
//     }
#ifndef IMCL_COMMON_IMAGE_CL
#define IMCL_COMMON_IMAGE_CL

#if IMCL_HAS_FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#if defined(__x86_64__) || defined(__aarch64__)
#define IMCL_IS_CPU 1
#else
#define IMCL_IS_CPU 0
#endif

// GPU compilers inline everything. PoCL must be told to, or arrays pass through memory.
#define IMCL_INLINE static inline __attribute__((always_inline))

#define IMCL_JOIN_EXPANDED(a, b) a##b
#define IMCL_JOIN(a, b) IMCL_JOIN_EXPANDED(a, b)

// What the host passes beside the buffer: device_view in src/runtime/parameters.c.
typedef struct {
    long offset, stride[3], channel_stride, size[3], channels;
} imcl_view;

// Strides are in bytes.
typedef struct {
    global uchar *origin;
    long stride[3], channel_stride, size[3], channels;
} imcl_image;

// Declares the kernel parameters that one imcl_arg_image fills.
#define IMCL_IMAGE(name) global uchar *name##_buffer, const imcl_view name##_view

#define IMCL_OPEN(name) IMCL_OPEN_AXES(name, 0, 1, 2)
// Opens the image transposed, with its axes a, b and c as x, y and z. They should be constants.
#define IMCL_OPEN_AXES(name, a, b, c)                                                              \
    ((imcl_image){name##_buffer + name##_view.offset,                                              \
                  {name##_view.stride[a], name##_view.stride[b], name##_view.stride[c]},           \
                  name##_view.channel_stride,                                                      \
                  {name##_view.size[a], name##_view.size[b], name##_view.size[c]},                 \
                  name##_view.channels})

#define IMCL_ADDRESS(image, x, y, z)                                                               \
    ((image).origin + (x) * (image).stride[0] + (y) * (image).stride[1] + (z) * (image).stride[2])
#define IMCL_CHANNEL(type, image, x, y, z, channel)                                                \
    (*(global type *)(IMCL_ADDRESS(image, x, y, z) + (channel) * (image).channel_stride))
#define IMCL_PIXEL(type, image, x, y, z) IMCL_CHANNEL(type, image, x, y, z, 0)

#endif
