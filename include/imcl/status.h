// Errors: a status to branch on, and a message for people.
#ifndef IMCL_STATUS_H
#define IMCL_STATUS_H

#include "imcl/api.h"

typedef enum imcl_status {
    IMCL_OK = 0,
    IMCL_ERROR_ARGUMENT,    // an argument is missing or wrong, or two disagree
    IMCL_ERROR_STATE,       // not possible now, such as operating on a mapped image
    IMCL_ERROR_NO_DEVICE,   // no OpenCL driver, or no device that matches
    IMCL_ERROR_UNSUPPORTED, // the device lacks a feature, such as fp64
    IMCL_ERROR_LIMIT,       // past a stated limit of imcl or of the device
    IMCL_ERROR_MEMORY,      // out of host or device memory
    IMCL_ERROR_BUILD,       // a program did not compile
    IMCL_ERROR_DEVICE,      // the driver or the device failed
    IMCL_ERROR_OVERFLOW,    // a result does not fit the output's type
    IMCL_ERROR_NOT_FINITE,  // an earlier operation met a NaN or an infinity that it cannot take
    IMCL_ERROR_FILE,        // a file cannot be read or written, or is malformed
    IMCL_ERROR_FORKED,      // this process was forked from one that had used OpenCL through imcl
    IMCL_ERROR_CANCELLED,   // the context's progress callback said to stop
} imcl_status;

// The cause of this thread's latest failure, with its values; "" before the first.
// The text lasts until the thread's next failure.
IMCL_API const char *imcl_last_error(void);

#endif
