// The OpenCL devices of this machine.
#ifndef IMCL_DEVICE_H
#define IMCL_DEVICE_H

#include "imcl/status.h"

// In order of preference: the default device is the first of the best kind.
typedef enum imcl_device_kind {
    IMCL_DEVICE_DISCRETE_GPU,
    IMCL_DEVICE_INTEGRATED_GPU,
    IMCL_DEVICE_CPU,
    IMCL_DEVICE_ACCELERATOR,
    IMCL_DEVICE_EMULATOR, // Oclgrind, FPGA emulators, software rasterisers: never the default
} imcl_device_kind;

typedef struct imcl_device_info {
    cl_device_id id;
    imcl_device_kind kind;
    char name[256];
    char platform[256];
    char driver[256];
    unsigned compute_units;
    uint64_t memory_bytes;
    uint64_t max_buffer_bytes;
    size_t max_group_size;
    size_t local_bytes;
    bool has_fp64;
    bool shares_memory; // with the host, so that images need not be copied
} imcl_device_info;

typedef struct imcl_device_list imcl_device_list;

// Lists every device of every driver. With none, the error says what to install.
IMCL_API imcl_status imcl_device_list_create(imcl_device_list **list);
// NULL is allowed.
IMCL_API void imcl_device_list_release(imcl_device_list *list);

IMCL_API size_t imcl_device_list_count(const imcl_device_list *list);
// NULL past the end. The facts last as long as the list.
IMCL_API const imcl_device_info *imcl_device_list_at(const imcl_device_list *list, size_t index);

// Finds the device that `selector` names, in any letter case: an index; a kind ("gpu", "discrete",
// "integrated", "cpu", "accelerator", "emulator"); or part of the device's or its platform's name.
// Among several matches the best kind wins. NULL or "" means the IMCL_DEVICE environment variable
// and, without that, the default device. No match is an error that lists the devices.
IMCL_API imcl_status imcl_device_list_select(const imcl_device_list *list, const char *selector,
                                             size_t *index);

// "discrete GPU", "CPU" and so on.
IMCL_API const char *imcl_device_kind_name(imcl_device_kind kind);

#endif
