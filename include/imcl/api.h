// What every imcl header needs: the version, linkage and the OpenCL types.
#ifndef IMCL_API_H
#define IMCL_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#define IMCL_VERSION "0.1.0"

#ifdef __cplusplus
#define IMCL_LINKAGE extern "C"
#else
#define IMCL_LINKAGE extern
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#define IMCL_API IMCL_LINKAGE __attribute__((visibility("default")))
#else
#define IMCL_API IMCL_LINKAGE
#endif

#endif
