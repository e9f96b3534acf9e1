#ifndef IMCL_RUNTIME_DEVICE_H
#define IMCL_RUNTIME_DEVICE_H

#include "imcl/device.h"

struct imcl_device_list {
    size_t count;
    imcl_device_info *devices;
};

imcl_status imcl_device_describe(cl_device_id id, imcl_device_info *info);

// The fewest lanes that a thread of an Intel GPU can have, or 0 for any other device.
size_t imcl_device_least_lanes(const imcl_device_info *info);

// Whether the device's or its platform's name holds `part`, in any letter case.
bool imcl_device_is_named(const imcl_device_info *info, const char *part);

#endif
