// Filling a kernel's parameters from the arguments of one launch.
#ifndef IMCL_RUNTIME_PARAMETERS_H
#define IMCL_RUNTIME_PARAMETERS_H

#include "runtime/program.h"

enum { IMCL_MAX_COUNTED_BUFFERS = 64 };

typedef struct imcl_parameters {
    imcl_context *context;
    const char *name;
    imcl_built_kernel *kernel; // NULL while a call only measures
    const imcl_arg *args;
    size_t arg_count;

    cl_uint next_parameter;
    size_t buffer_count;
    cl_mem buffers[IMCL_MAX_COUNTED_BUFFERS]; // each once
} imcl_parameters;

// Checks the images, and brings them and the tables to the device.
imcl_status imcl_parameters_bring(const imcl_parameters *job);
// Checks the rest, and sets them all.
imcl_status imcl_parameters_set(imcl_parameters *job);
// Records that the enqueued kernel writes its outputs.
void imcl_parameters_mark_written(const imcl_parameters *job);
// The device memory that the launch needs.
uint64_t imcl_parameters_bytes(const imcl_parameters *job);

#endif
