#include "runtime/binary.h"
#include "runtime/disk_cache.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VERSION_BYTES = 1024, MAX_DEVICES = 64 };

char *imcl_binary_key(const imcl_context *context, const char *source, const char *options) {
    const imcl_device_info *device = &context->device;
    char of_device[VERSION_BYTES], of_platform[VERSION_BYTES];
    cl_platform_id platform = NULL;
    if (clGetDeviceInfo(device->id, CL_DEVICE_VERSION, VERSION_BYTES, of_device, NULL) ||
        clGetDeviceInfo(device->id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL) ||
        clGetPlatformInfo(platform, CL_PLATFORM_VERSION, VERSION_BYTES, of_platform, NULL))
        return NULL;
    const size_t size =
        sizeof *device + sizeof of_device + sizeof of_platform + strlen(options) + strlen(source);
    char *key = malloc(size);
    if (key)
        snprintf(key, size, "%s\n%s\n%s\n%s\n%s\n%s\n%s", device->platform, of_platform,
                 device->name, of_device, device->driver, options, source);
    return key;
}

static imcl_disk_cache cache_of(const imcl_context *context) {
    return (imcl_disk_cache){context->cache_folder, context->params.cache_bytes, ".imcl"};
}

void imcl_binary_lock(const imcl_context *context, const char *key, imcl_file_lock *lock) {
    imcl_disk_cache_lock(cache_of(context), key, lock);
}

cl_program imcl_binary_load(const imcl_context *context, const char *key, const char *options) {
    size_t bytes = 0;
    unsigned char *binary = imcl_disk_cache_get(cache_of(context), key, &bytes);
    if (!binary)
        return NULL;
    cl_program program = clCreateProgramWithBinary(context->cl, 1, &context->device.id, &bytes,
                                                   (const unsigned char **)&binary, NULL, NULL);
    free(binary);
    if (program && clBuildProgram(program, 1, &context->device.id, options, NULL, NULL)) {
        clReleaseProgram(program);
        return NULL;
    }
    return program;
}

// A program has a place for each device of its OpenCL context, or on PoCL 3.1 only for ours, which
// alone it is built for.
static unsigned char *get_binary(cl_program program, cl_device_id device, size_t *bytes) {
    cl_device_id devices[MAX_DEVICES] = {0};
    size_t sizes[MAX_DEVICES] = {0}, own = 0, used = 0;
    unsigned char *binaries[MAX_DEVICES] = {0};
    if (clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof devices, devices, NULL) ||
        clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, &used))
        return NULL;
    while (used > sizeof *sizes && own < MAX_DEVICES && devices[own] != device)
        own++;
    if (own == MAX_DEVICES || !sizes[own] || !(binaries[own] = malloc(sizes[own])))
        return NULL;
    *bytes = sizes[own];
    if (!clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binaries, binaries, NULL))
        return binaries[own];
    free(binaries[own]);
    return NULL;
}

void imcl_binary_save(const imcl_context *context, const char *key, cl_program program) {
    size_t bytes = 0;
    unsigned char *binary = get_binary(program, context->device.id, &bytes);
    if (!binary || !imcl_disk_cache_put(cache_of(context), key, binary, bytes))
        imcl_log(context, IMCL_LOG_WARNING, "a program is not cached in %s: %s",
                 context->cache_folder, binary ? strerror(errno) : "the driver gives no binary");
    free(binary);
}
