// Asks the drivers what devices there are.
#include "runtime/device.h"
#include "runtime/error.h"
#include "runtime/fork.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 32, MAX_DEVICES_PER_PLATFORM = 128 };

static imcl_device_kind classify(const imcl_device_info *info, cl_device_type type,
                                 bool shares_host_memory) {
    // Emulators claim to be any kind of device, so only their names give them away.
    static const char *const emulators[] = {"oclgrind", "emulat", "llvmpipe", "swiftshader",
                                            "basic render driver"};
    for (size_t i = 0; i < IMCL_COUNT(emulators); i++)
        if (imcl_device_is_named(info, emulators[i]))
            return IMCL_DEVICE_EMULATOR;
    if (type & CL_DEVICE_TYPE_GPU)
        return shares_host_memory ? IMCL_DEVICE_INTEGRATED_GPU : IMCL_DEVICE_DISCRETE_GPU;
    return type & CL_DEVICE_TYPE_CPU ? IMCL_DEVICE_CPU : IMCL_DEVICE_ACCELERATOR;
}

imcl_status imcl_device_describe(cl_device_id id, imcl_device_info *info) {
    *info = (imcl_device_info){.id = id};
    cl_platform_id platform = NULL;
    cl_device_type type = 0;
    cl_bool shares_host_memory = CL_FALSE;
    cl_ulong local_bytes = 0;
    cl_device_fp_config fp64 = 0;
    const struct {
        cl_device_info name;
        size_t size;
        void *value;
    } facts[] = {
        {CL_DEVICE_NAME, sizeof info->name, info->name},
        {CL_DRIVER_VERSION, sizeof info->driver, info->driver},
        {CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform},
        {CL_DEVICE_TYPE, sizeof type, &type},
        {CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof shares_host_memory, &shares_host_memory},
        {CL_DEVICE_MAX_COMPUTE_UNITS, sizeof info->compute_units, &info->compute_units},
        {CL_DEVICE_GLOBAL_MEM_SIZE, sizeof info->memory_bytes, &info->memory_bytes},
        {CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof info->max_buffer_bytes, &info->max_buffer_bytes},
        {CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof info->max_group_size, &info->max_group_size},
        {CL_DEVICE_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes},
    };
    for (size_t i = 0; i < IMCL_COUNT(facts); i++)
        IMCL_TRY(
            imcl_check_cl(clGetDeviceInfo(id, facts[i].name, facts[i].size, facts[i].value, NULL),
                          "asking for device property 0x%X", facts[i].name));
    IMCL_TRY(imcl_check_cl(
        clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof info->platform, info->platform, NULL),
        "asking for a platform's name"));
    // Some drivers without fp64 refuse the question, which is an answer too.
    const cl_int answer = clGetDeviceInfo(id, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof fp64, &fp64, NULL);
    IMCL_TRY(imcl_check_cl(answer == CL_INVALID_VALUE || answer == CL_INVALID_OPERATION ? CL_SUCCESS
                                                                                        : answer,
                           "asking about fp64"));

    info->kind = classify(info, type, shares_host_memory);
    info->local_bytes = (size_t)local_bytes;
    info->has_fp64 = fp64 != 0;
    info->shares_memory = shares_host_memory && info->kind != IMCL_DEVICE_EMULATOR;
    return IMCL_OK;
}

size_t imcl_device_least_lanes(const imcl_device_info *info) {
    enum { SUB_GROUP_SIZES_INTEL = 0x4108 };
    size_t sizes[16] = {0}, least = 0;
    if (info->kind > IMCL_DEVICE_INTEGRATED_GPU ||
        clGetDeviceInfo(info->id, SUB_GROUP_SIZES_INTEL, sizeof sizes, sizes, NULL) != CL_SUCCESS)
        return 0;
    for (size_t i = 0; i < IMCL_COUNT(sizes) && sizes[i]; i++)
        least = least && least < sizes[i] ? least : sizes[i];
    return least;
}

// A broken driver or device is passed over, so that it does not hide the working ones.
static imcl_status add_devices_of(cl_platform_id platform, imcl_device_list *list) {
    cl_device_id ids[MAX_DEVICES_PER_PLATFORM];
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, IMCL_COUNT(ids), ids, &count) != CL_SUCCESS)
        return IMCL_OK;
    for (cl_uint i = 0; i < count && i < IMCL_COUNT(ids); i++) {
        imcl_device_info *grown = realloc(list->devices, (list->count + 1) * sizeof *grown);
        if (!grown)
            return IMCL_FAIL_HOST_MEMORY(sizeof *grown);
        list->devices = grown;
        if (imcl_device_describe(ids[i], &grown[list->count]) == IMCL_OK)
            list->count++;
    }
    return IMCL_OK;
}

static imcl_status add_all_devices(imcl_device_list *list) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    if (clGetPlatformIDs(IMCL_COUNT(platforms), platforms, &count) != CL_SUCCESS)
        count = 0;
    for (cl_uint i = 0; i < count && i < IMCL_COUNT(platforms); i++)
        IMCL_TRY(add_devices_of(platforms[i], list));
    if (list->count == 0)
        return IMCL_FAIL(IMCL_ERROR_NO_DEVICE,
                         "no OpenCL device found: install your GPU's OpenCL driver, or PoCL to run "
                         "on the CPU (on Debian and Ubuntu: apt install pocl-opencl-icd)");
    return IMCL_OK;
}

imcl_status imcl_device_list_create(imcl_device_list **list) {
    IMCL_REQUIRE("device list", list);
    *list = NULL;
    IMCL_TRY(imcl_start_using_opencl());
    *list = calloc(1, sizeof **list);
    // PoCL crashes, or finds no device, if two threads are the first to ask it.
    static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;
    imcl_lock(&one_at_a_time);
    const imcl_status status =
        *list ? add_all_devices(*list) : IMCL_FAIL_HOST_MEMORY(sizeof **list);
    imcl_unlock(&one_at_a_time);
    if (status != IMCL_OK) {
        imcl_device_list_release(*list);
        *list = NULL;
    }
    return status;
}

void imcl_device_list_release(imcl_device_list *list) {
    if (list)
        free(list->devices);
    free(list);
}

size_t imcl_device_list_count(const imcl_device_list *list) {
    return list->count;
}

const imcl_device_info *imcl_device_list_at(const imcl_device_list *list, size_t index) {
    return index < list->count ? &list->devices[index] : NULL;
}

const char *imcl_device_kind_name(imcl_device_kind kind) {
    static const char *const names[] = {"discrete GPU", "integrated GPU", "CPU", "accelerator",
                                        "emulator"};
    return (size_t)kind < IMCL_COUNT(names) ? names[kind] : "invalid";
}
