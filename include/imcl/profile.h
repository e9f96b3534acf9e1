// Device time per kernel, for a context made with `profile` set.
#ifndef IMCL_PROFILE_H
#define IMCL_PROFILE_H

#include "imcl/context.h"

typedef struct imcl_profile imcl_profile;

typedef struct imcl_kernel_time {
    char name[64];
    uint64_t launches;
    double seconds; // of all those launches
} imcl_kernel_time;

// Waits, and hands over the times recorded since the last take: one entry for each kernel name, in
// the order of their first launches.
IMCL_API imcl_status imcl_profile_take(imcl_context *context, imcl_profile **profile);
// NULL is allowed.
IMCL_API void imcl_profile_release(imcl_profile *profile);

IMCL_API size_t imcl_profile_count(const imcl_profile *profile);
// NULL past the end.
IMCL_API const imcl_kernel_time *imcl_profile_at(const imcl_profile *profile, size_t index);

#endif
