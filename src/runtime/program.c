// A context's programs, by source and defines, and their kernels.
#include "runtime/program.h"
#include "runtime/build.h"
#include "runtime/clock.h"

#include <stdlib.h>
#include <string.h>

typedef struct imcl_program {
    struct imcl_program *next;
    char *source, *defines;
    cl_program handle;
    imcl_built_kernel *kernels;
} program;

static void release_kernels(imcl_built_kernel *kernel) {
    while (kernel) {
        imcl_built_kernel *next = kernel->next;
        if (kernel->handle)
            clReleaseKernel(kernel->handle);
        free(kernel->name);
        free(kernel);
        kernel = next;
    }
}

void imcl_programs_release(program *programs) {
    while (programs) {
        program *next = programs->next;
        release_kernels(programs->kernels);
        if (programs->handle)
            clReleaseProgram(programs->handle);
        free(programs->source);
        free(programs->defines);
        free(programs);
        programs = next;
    }
}

static imcl_status find_program(imcl_context *context, const imcl_kernel *kernel, program **found) {
    const char *defines = kernel->defines ? kernel->defines : "";
    for (*found = context->programs; *found; *found = (*found)->next)
        if (!strcmp((*found)->defines, defines) && !strcmp((*found)->source, kernel->source))
            return IMCL_OK;

    program *built = calloc(1, sizeof *built);
    if (!built)
        return IMCL_FAIL_HOST_MEMORY(sizeof *built);
    built->source = strdup(kernel->source);
    built->defines = strdup(defines);
    const double start = imcl_seconds();
    const imcl_status status =
        built->source && built->defines
            ? imcl_build(context, &(imcl_kernel){kernel->source, defines, kernel->name},
                         &built->handle)
            : IMCL_FAIL_HOST_MEMORY(strlen(kernel->source) + strlen(defines));
    if (status != IMCL_OK) {
        imcl_programs_release(built);
        return status;
    }
    const double seconds = imcl_seconds() - start;
    context->usage.programs++;
    context->usage.build_seconds += seconds;
    imcl_log(context, IMCL_LOG_INFO, "built %s in %.0f ms: %s", kernel->name, 1e3 * seconds,
             defines);
    built->next = context->programs;
    *found = context->programs = built;
    return IMCL_OK;
}

static imcl_status create_kernel(const program *owner, const char *name, imcl_built_kernel *made) {
    made->name = strdup(name);
    if (!made->name)
        return IMCL_FAIL_HOST_MEMORY(strlen(name));
    cl_int result = CL_SUCCESS;
    made->handle = clCreateKernel(owner->handle, name, &result);
    if (result == CL_SUCCESS)
        result = clGetKernelInfo(made->handle, CL_KERNEL_NUM_ARGS, sizeof made->parameter_count,
                                 &made->parameter_count, NULL);
    return imcl_check_cl(result, "finding kernel %s", name);
}

imcl_status imcl_program_kernel(imcl_context *context, const imcl_kernel *kernel,
                                imcl_built_kernel **built) {
    IMCL_REQUIRE("kernel", kernel);
    IMCL_REQUIRE("kernel", kernel->source);
    IMCL_REQUIRE("kernel", kernel->name);
    IMCL_TRY(imcl_check_not_forked());
    program *owner = NULL;
    IMCL_TRY(find_program(context, kernel, &owner));
    for (*built = owner->kernels; *built; *built = (*built)->next)
        if (!strcmp((*built)->name, kernel->name))
            return IMCL_OK;

    imcl_built_kernel *made = calloc(1, sizeof *made);
    if (!made)
        return IMCL_FAIL_HOST_MEMORY(sizeof *made);
    const imcl_status status = create_kernel(owner, kernel->name, made);
    if (status != IMCL_OK) {
        release_kernels(made);
        return status;
    }
    made->next = owner->kernels;
    *built = owner->kernels = made;
    return IMCL_OK;
}

imcl_status imcl_kernel_build(imcl_context *context, const imcl_kernel *kernel) {
    IMCL_REQUIRE("kernel", context);
    imcl_built_kernel *built = NULL;
    imcl_context_lock(context);
    return imcl_context_unlock(context, imcl_program_kernel(context, kernel, &built));
}
