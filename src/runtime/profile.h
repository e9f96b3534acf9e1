#ifndef IMCL_RUNTIME_PROFILE_H
#define IMCL_RUNTIME_PROFILE_H

#include "imcl/profile.h"

// Takes over the event of a launch. `name` must last as long as the context.
imcl_status imcl_profile_record(imcl_context *context, const char *name, cl_event event);

#endif
