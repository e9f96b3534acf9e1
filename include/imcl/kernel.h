// The kernel manager. imcl's operations are made of these calls, and so can yours be.
#ifndef IMCL_KERNEL_H
#define IMCL_KERNEL_H

#include "imcl/table.h"

// Names a kernel. Its program is built at first use and cached in the context by its text.
typedef struct imcl_kernel {
    const char *source;  // OpenCL C 1.2; it may #include the library's files, as "imcl/..."
    const char *defines; // such as "-DPIXEL=float"; may be NULL
    const char *name;
} imcl_kernel;

// Builds the kernel now, so that its first launch need not.
IMCL_API imcl_status imcl_kernel_build(imcl_context *context, const imcl_kernel *kernel);

// The items to run along each axis; unused axes are 0. Each count is rounded up to whole groups,
// so the kernel checks its bounds. With no group sizes, the driver picks them.
typedef struct imcl_grid {
    size_t items[3];
    size_t group[3];
} imcl_grid;

typedef enum imcl_arg_kind {
    IMCL_ARG_IMAGE,
    IMCL_ARG_BUFFER,
    IMCL_ARG_LOCAL,
    IMCL_ARG_NUMBER,
    IMCL_ARG_BYTES,
    IMCL_ARG_TABLE,
    IMCL_ARG_IMAGE_BUFFER, // only the library makes these
} imcl_arg_kind;

// One kernel argument. Make it with the functions below.
typedef struct imcl_arg {
    imcl_arg_kind kind;
    imcl_access access;
    size_t size;
    union {
        imcl_image *image;
        imcl_table *table;
        cl_mem buffer;
        const void *bytes;
        uint64_t number;
    } value;
} imcl_arg;

// For a parameter declared as IMCL_IMAGE(name): see "imcl/common/image.cl". Take the strides from
// there, since a host image loses its gaps on the way. NULL stands for an image that is not used.
IMCL_API imcl_arg imcl_arg_image(imcl_image *image, imcl_access access);
// For a parameter declared as IMCL_TABLE(name): see "imcl/common/table.cl". It may be NULL too.
IMCL_API imcl_arg imcl_arg_table(imcl_table *table);
IMCL_API imcl_arg imcl_arg_buffer(cl_mem buffer);
IMCL_API imcl_arg imcl_arg_local(size_t bytes);
IMCL_API imcl_arg imcl_arg_i32(int32_t value);
IMCL_API imcl_arg imcl_arg_u32(uint32_t value);
IMCL_API imcl_arg imcl_arg_i64(int64_t value);
IMCL_API imcl_arg imcl_arg_f32(float value);
IMCL_API imcl_arg imcl_arg_f64(double value);
// A vector or struct by value. The bytes must last until the launch call returns.
IMCL_API imcl_arg imcl_arg_bytes(const void *bytes, size_t size);

// Enqueues the kernel. A group size or local memory that the device refuses is IMCL_ERROR_LIMIT.
IMCL_API imcl_status imcl_launch(imcl_context *context, const imcl_kernel *kernel,
                                 const imcl_grid *grid, const imcl_arg *args, size_t arg_count);

typedef enum imcl_call_mode {
    IMCL_CALL_RUN,
    IMCL_CALL_PREPARE, // build the programs and reserve the scratch memory, but touch no pixel
    IMCL_CALL_MEASURE, // only work out imcl_call_needs; a table is all that may be allocated
} imcl_call_mode;

// A call makes several launches or operations into one. Other threads wait for it, and wrapped
// host images are read at their first use and written when the outermost call ends well.
// Do not change their pixels in between. Work in slabs writes them earlier, before it starts.
// Calls nest. End each on the thread that began it, passing on the status of the work:
//
//     imcl_call_begin(context, IMCL_CALL_RUN);
//     return imcl_call_end(context, launch_my_passes(context));
IMCL_API void imcl_call_begin(imcl_context *context, imcl_call_mode mode);
IMCL_API imcl_status imcl_call_end(imcl_context *context, imcl_status status);

typedef struct imcl_needs {
    uint64_t device_bytes;  // to run in one piece, beside the images and tables that are there;
                            // UINT64_MAX if that is past its limits
    uint64_t buffer_bytes;  // the largest buffer of those
    uint64_t sweeps, slabs; // in all; 0 if it runs in one piece
    uint64_t host_bytes;    // that working in slabs takes, beside the caller's images
} imcl_needs;

// What the operations so far in an open IMCL_CALL_MEASURE would need. One that would not fit has
// failed with IMCL_ERROR_MEMORY. Memory that depends on the pixels, as for each label, is left out.
IMCL_API imcl_needs imcl_call_needs(imcl_context *context);

// Borrows a buffer of at least `bytes` from the context's pool, until the current call ends. It is
// NULL in a call that only measures.
IMCL_API imcl_status imcl_scratch(imcl_context *context, size_t bytes, cl_mem *buffer);
// The same, as a packed image. Release it before the call ends.
IMCL_API imcl_status imcl_scratch_image(imcl_context *context, const imcl_layout *layout,
                                        imcl_image **image);

#endif
