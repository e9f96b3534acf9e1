// Building a program from its source.
#include "runtime/build.h"
#include "runtime/binary.h"
#include "runtime/source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The caller frees it.
static char *build_log(const imcl_context *context, cl_program program) {
    size_t size = 0;
    clGetProgramBuildInfo(program, context->device.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        clGetProgramBuildInfo(program, context->device.id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return log;
}

// The message gets the first error's line, and the log callback gets everything.
static void report_build_log(const imcl_context *context, cl_program program) {
    char *log = build_log(context, program);
    if (!log)
        return;
    const char *line = strstr(log, "error");
    if (!line)
        line = log;
    while (line > log && line[-1] != '\n')
        line--;
    if (*line)
        imcl_error_append(": %.*s", (int)strcspn(line, "\r\n"), line);
    if (context->params.log)
        context->params.log(context->params.log_user, IMCL_LOG_WARNING, log);
    free(log);
}

// As PoCL's builds do when two processes write the same file of its cache.
static bool fails_without_cause(const imcl_context *context, cl_program program, cl_int result) {
    char *log = result == CL_BUILD_PROGRAM_FAILURE ? build_log(context, program) : NULL;
    const bool has_none = log && !strstr(log, "error");
    free(log);
    return has_none;
}

static imcl_status compile(const imcl_context *context, const char *name, const char *text,
                           const char *options, cl_program *program) {
    enum { TRIES = 4 };
    cl_int result = CL_SUCCESS;
    for (int tries = 1;; tries++) {
        *program = clCreateProgramWithSource(context->cl, 1, &text, NULL, &result);
        IMCL_TRY(imcl_check_cl(result, "loading kernel %s", name));
        result = clBuildProgram(*program, 1, &context->device.id, options, NULL, NULL);
        if (tries == TRIES || !fails_without_cause(context, *program, result))
            break;
        clReleaseProgram(*program);
    }
    const imcl_status status = imcl_check_cl(result, "building kernel %s", name);
    if (status != IMCL_OK)
        report_build_log(context, *program);
    return status;
}

static imcl_status load_or_compile(imcl_context *context, const imcl_kernel *kernel,
                                   const char *text, const char *options, cl_program *program) {
    // A file that the driver reads by itself could change behind the cache's back.
    const bool is_cached = context->cache_folder && imcl_source_is_whole(kernel->source) &&
                           !strstr(kernel->defines, "-include");
    char *key = is_cached ? imcl_binary_key(context, text, options) : NULL;
    if (!key)
        return compile(context, kernel->name, text, options, program);
    imcl_file_lock lock;
    imcl_binary_lock(context, key, &lock);
    imcl_status status = IMCL_OK;
    if ((*program = imcl_binary_load(context, key, options)))
        context->usage.programs_from_disk++;
    else if ((status = compile(context, kernel->name, text, options, program)) == IMCL_OK)
        imcl_binary_save(context, key, *program);
    imcl_unlock_file(&lock);
    free(key);
    return status;
}

imcl_status imcl_build(imcl_context *context, const imcl_kernel *kernel, cl_program *program) {
    const size_t size = strlen(kernel->defines) + 128;
    char *options = malloc(size), *text = NULL;
    if (!options)
        return IMCL_FAIL_HOST_MEMORY(size);
    // -w, because some drivers print their warnings.
    snprintf(options, size, "-cl-std=CL1.2 -w -DIMCL_HAS_FP64=%d -DIMCL_LEAST_LANES=%zu %s",
             context->device.has_fp64, context->least_lanes, kernel->defines);
    imcl_status status = imcl_source_expand(kernel->source, &text);
    if (status == IMCL_OK)
        status = load_or_compile(context, kernel, text, options, program);
    free(text);
    free(options);
    return status;
}
