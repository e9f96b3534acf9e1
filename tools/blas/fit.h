#ifndef TOOLS_BLAS_FIT_H
#define TOOLS_BLAS_FIT_H

#include "imcl/device.h"

// CLBlast's defaults take groups of up to this many items.
enum { BLAS_GROUP = 256 };

// On a device with smaller groups, this makes CLBlast's SCOPY and SDOT fit them.
bool blas_fit_to(const imcl_device_info *device);

#endif
