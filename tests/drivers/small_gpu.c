// Preloaded, this makes the real device pose as a small GPU, and holds programs to its limits.
//
//   SMALL_GPU_ITEMS        in a group; by default 256
//   SMALL_GPU_LOCAL_BYTES  by default 32768
//   SMALL_GPU_FP64         1 to keep fp64. It never has 64-bit atomics.
//   SMALL_GPU_LANES        the fewest in a thread, if it is to be an Intel GPU
//   SMALL_GPU_RECORD       a folder for each program's source, and a line for each launch
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for RTLD_NEXT
#include "imcl/api.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(function) (__extension__(__typeof__(&(function))) dlsym(RTLD_NEXT, #function))
#define EXPORTED __attribute__((visibility("default")))
#define OWN_START "#line" // of imcl's sources; CLBlast's are left alone

enum { MAX_PARAMETER_BYTES = 1024, SUB_GROUP_SIZES_INTEL = 0x4108 };

// Of the launch whose arguments are being set.
static _Thread_local size_t local_argument_bytes, parameter_bytes;

static size_t setting(const char *name, size_t otherwise) {
    const char *text = getenv(name);
    return text ? strtoul(text, NULL, 10) : otherwise;
}

static size_t most_items(void) {
    return setting("SMALL_GPU_ITEMS", 256);
}

static size_t most_local_bytes(void) {
    return setting("SMALL_GPU_LOCAL_BYTES", 32768);
}

static bool has_fp64(void) {
    return setting("SMALL_GPU_FP64", 0);
}

static FILE *open_record(const char *name, const char *mode) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", getenv("SMALL_GPU_RECORD"), name);
    FILE *file = fopen(path, mode);
    if (!file)
        abort();
    return file;
}

// Launches refer to the latest program that had their handle in their process.
static void record_program(cl_program program, const char *options) {
    static _Thread_local char source[1 << 18];
    clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof source, source, NULL);
    const char *own = strstr(source, OWN_START);
    if (!own)
        return;
    uint32_t hash = 0;
    for (const char *letter = own; *letter; letter++)
        hash = hash * 31 + (unsigned char)*letter;
    char name[16];
    snprintf(name, sizeof name, "%08" PRIx32 ".cl", hash);
    FILE *file = open_record(name, "w");
    fputs(own, file);
    fclose(file);
    file = open_record("record.tsv", "a");
    fprintf(file, "program\t%d:%p\t%s\t%s\n", getpid(), (void *)program, name, options);
    fclose(file);
}

static void record_launch(cl_kernel kernel, size_t items) {
    char name[128] = "";
    cl_program program = NULL;
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    FILE *file = open_record("record.tsv", "a");
    fprintf(file, "launch\t%d:%p\t%s\t%zu\t%zu\n", getpid(), (void *)program, name, items,
            local_argument_bytes);
    fclose(file);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
EXPORTED cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value,
                                size_t *used) {
    if (name == SUB_GROUP_SIZES_INTEL) {
        *(size_t *)value = setting("SMALL_GPU_LANES", 0);
        return *(size_t *)value ? CL_SUCCESS : CL_INVALID_VALUE;
    }
    const cl_int result = REAL(clGetDeviceInfo)(device, name, size, value, used);
    if (result != CL_SUCCESS || !value)
        return result;
    if (name == CL_DEVICE_TYPE)
        *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    if (name == CL_DEVICE_MAX_WORK_GROUP_SIZE)
        *(size_t *)value = most_items();
    if (name == CL_DEVICE_LOCAL_MEM_SIZE)
        *(cl_ulong *)value = most_local_bytes();
    if (name == CL_DEVICE_DOUBLE_FP_CONFIG && !has_fp64())
        *(cl_device_fp_config *)value = 0;
    return result;
}

// In OpenCL C 1.2, the names of all 64-bit atomics start with "atom_".
EXPORTED cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts,
                                              const size_t *lengths, cl_int *result) {
    if (count != 1 || lengths || strncmp(texts[0], OWN_START, strlen(OWN_START)) != 0)
        return REAL(clCreateProgramWithSource)(context, count, texts, lengths, result);
    const char *parts[] = {
        "#define intel_reqd_sub_group_size(lanes)\n", // the real device picks its own
        strstr(texts[0], "atom_") ? "#error there are no 64-bit atomics\n" : "\n",
        has_fp64() ? "\n" : "#define double there_is_no_fp64\n", texts[0]};
    return REAL(clCreateProgramWithSource)(context, sizeof parts / sizeof *parts, parts, NULL,
                                           result);
}

EXPORTED cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                               const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                               void *user) {
    if (getenv("SMALL_GPU_RECORD"))
        record_program(program, options);
    return REAL(clBuildProgram)(program, count, devices, options, notify, user);
}

EXPORTED cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    if (index == 0)
        local_argument_bytes = parameter_bytes = 0;
    local_argument_bytes += value ? 0 : size;
    parameter_bytes += value ? size : sizeof(cl_mem);
    return REAL(clSetKernelArg)(kernel, index, size, value);
}

// A breach gets an error that no smaller group would be tried for.
EXPORTED cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes,
                                       const size_t *offset, const size_t *items,
                                       const size_t *group, cl_uint waits, const cl_event *events,
                                       cl_event *event) {
    cl_device_id device = NULL;
    cl_ulong local_bytes = 0;
    size_t group_items = 1;
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes,
                             &local_bytes, NULL);
    for (cl_uint axis = 0; group && axis < axes; axis++)
        group_items *= group[axis];
    if (group_items > most_items() || local_bytes > most_local_bytes() ||
        parameter_bytes > MAX_PARAMETER_BYTES) {
        fprintf(stderr, "small GPU: %zu items, %zu bytes of local memory, %zu of parameters\n",
                group_items, (size_t)local_bytes, parameter_bytes);
        return CL_INVALID_OPERATION;
    }
    if (getenv("SMALL_GPU_RECORD"))
        record_launch(kernel, group_items);
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, axes, offset, items, group, waits, events,
                                        event);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
