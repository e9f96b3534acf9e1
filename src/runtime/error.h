#ifndef IMCL_RUNTIME_ERROR_H
#define IMCL_RUNTIME_ERROR_H

#include "imcl/status.h"

#ifdef __MINGW32__ // where "printf" would mean Microsoft's, which lacks %zu
#include <stdio.h>
#define IMCL_PRINTF(text, first) __attribute__((format(__MINGW_PRINTF_FORMAT, text, first)))
#elif defined(__GNUC__)
#define IMCL_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define IMCL_PRINTF(text, first)
#endif

#define IMCL_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define IMCL_TRY(call)                                                                             \
    do {                                                                                           \
        const imcl_status tried = (call);                                                          \
        if (tried != IMCL_OK)                                                                      \
            return tried;                                                                          \
    } while (0)

// Sets the thread's message, and is `status`.
#define IMCL_FAIL(status, ...) (imcl_error_set(__VA_ARGS__), (imcl_status)(status))
#define IMCL_FAIL_HOST_MEMORY(bytes)                                                               \
    IMCL_FAIL(IMCL_ERROR_MEMORY, "out of host memory: %zu bytes are needed", (size_t)(bytes))
#define IMCL_REQUIRE(operation, pointer)                                                           \
    IMCL_TRY((pointer) ? IMCL_OK                                                                   \
                       : IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: %s is NULL", operation, #pointer))

void imcl_error_set(const char *format, ...) IMCL_PRINTF(1, 2);
void imcl_error_append(const char *format, ...) IMCL_PRINTF(1, 2);

// Turns an OpenCL result into a status. `doing` reads like "creating a queue".
imcl_status imcl_check_cl(cl_int result, const char *doing, ...) IMCL_PRINTF(2, 3);

// Lays the caller's params, which may be NULL or from an older header, over the defaults.
imcl_status imcl_params_merge(const char *operation, const void *given, void *defaults);

#endif
