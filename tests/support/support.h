// What all the tests share. They run on the default device, or the one that IMCL_DEVICE names.
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "imcl/imcl.h"

#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define assert_ok(call) check_status(call, IMCL_OK, "", __FILE__, __LINE__)
// The call fails with `status`, and a message that holds `text`.
#define assert_fails(call, status, text) check_status(call, status, text, __FILE__, __LINE__)
void check_status(imcl_status got, imcl_status wanted, const char *text, const char *file,
                  int line);

// The defaults, with the disk cache that IMCL_CACHE names, if any.
imcl_context_params usual_params(void);

// A cmocka group's set-up and tear-down, which make a context its state.
int open_context(void **state);
int close_context(void **state);

// A new context on the same OpenCL queue, which is much quicker to make than a new queue.
imcl_context *context_beside(imcl_context *context, const imcl_context_params *params);

// The same, but it copies host images even if the device could share them.
imcl_context *copying_context(imcl_context *context);

cl_command_queue new_queue(imcl_context *context, cl_command_queue_properties properties);

// A context whose kernels have the block sizes of a GPU that has just the least that OpenCL allows,
// or of a CPU.
imcl_context *shaped_context(imcl_context *context, imcl_shapes shapes);
imcl_block_size size_called(imcl_context *context, const char *name);

// PoCL is slow to compile their barriers, and has miscompiled them. A CPU's own shapes have none.
void skip_gpu_shapes_on_a_cpu(const imcl_context *context);
// For a test that compiles dozens of programs. By default only a GPU runs it.
void skip_unless_sweeping(const imcl_context *context);
bool runs_sweeps(const imcl_context *context);
void skip_without_a_large_gpu(const imcl_context *context);

// Zeroed, and never NULL.
void *zeroed(size_t count, size_t size);

// Seeded, so every run draws the same numbers.
uint64_t random_below(uint64_t *seed, uint64_t limit);

imcl_image *image_holding(imcl_context *context, const imcl_layout *layout, const void *packed);
imcl_image *image_around(imcl_context *context, const imcl_layout *layout, void *pixels);
void assert_image_holds(imcl_image *image, const void *packed);

// Enqueues a kernel that adds `amount` to each pixel of an i32 image.
imcl_status add_to(imcl_image *image, int32_t amount);

#endif
