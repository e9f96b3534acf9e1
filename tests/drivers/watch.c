// tests/CMakeLists.txt reads the functions to wrap from the lines below that start with WRAP.
#include "drivers/watch.h"

#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PROGRAMS = 1024, MAX_HANDLES = 256 };

static atomic_long host_bytes, device_bytes, references, mappings, launches;
static _Thread_local failure plan;
static _Thread_local long calls;
static _Thread_local const char *first_failed;

holdings watch_holdings(void) {
    return (holdings){host_bytes, device_bytes, references, mappings};
}

long watch_launches(void) {
    return launches;
}

void watch_fail(failure wanted) {
    plan = wanted;
    calls = 0;
    first_failed = NULL;
}

const char *watch_stop_failing(void) {
    plan.call = 0;
    return first_failed;
}

bool watch_has_leaked(holdings before, failure followed) {
    return host_bytes != before.host_bytes || references != before.references ||
           (mappings != before.mappings && !followed.persists);
}

static bool fails(const char *function) {
    if (!plan.call || ++calls < plan.call || (calls > plan.call && !plan.persists))
        return false;
    if (calls > plan.call && strstr(function, "Info")) // asking takes no resources
        return false;
    if (!first_failed)
        first_failed = function + strlen("__wrap_");
    return true;
}

static void *refuse(cl_int *result) {
    if (result)
        *result = plan.result;
    return NULL;
}

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the linker fixes the names
#define WRAP(name, type, ...)                                                                      \
    __typeof__(name) __real_##name;                                                                \
    type __wrap_##name(__VA_ARGS__)
#define WRAP_CALL(name, arguments, ...)                                                            \
    WRAP(name, cl_int, __VA_ARGS__) {                                                              \
        return fails(__func__) ? plan.result : __real_##name arguments;                            \
    }
#define WRAP_QUESTION(name, type)                                                                  \
    WRAP_CALL(name, (of, what, size, value, used), type of, cl_uint what, size_t size,             \
              void *value, size_t *used)
#define WRAP_DEVICE_QUESTION(name, type)                                                           \
    WRAP_CALL(name, (of, device, what, size, value, used), type of, cl_device_id device,           \
              cl_uint what, size_t size, void *value, size_t *used)
#define WRAP_CREATE(name, type, arguments, ...)                                                    \
    WRAP(name, type, __VA_ARGS__, cl_int *result) {                                                \
        return counted(fails(__func__) ? refuse(result) : __real_##name arguments);                \
    }
#define WRAP_RETAIN(name, type)                                                                    \
    WRAP(name, cl_int, type object) {                                                              \
        return fails(__func__) ? plan.result : __real_##name(counted(object));                     \
    }
// A release that fails has let go all the same, or nobody could avoid a leak.
#define WRAP_RELEASE(name, type)                                                                   \
    WRAP(name, cl_int, type object) {                                                              \
        references--;                                                                              \
        const cl_int result = __real_##name(object);                                               \
        return fails(__func__) ? plan.result : result;                                             \
    }
#define EVENTS cl_uint waits, const cl_event *events, cl_event *event
#define WRAP_TRANSFER(name, memory)                                                                \
    WRAP(name, cl_int, cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,       \
         size_t bytes, memory *host, EVENTS) {                                                     \
        return fails(__func__) ? plan.result                                                       \
                               : with_event(__real_##name(queue, buffer, blocks, offset, bytes,    \
                                                          host, waits, events, event),             \
                                            event);                                                \
    }

static void *counted(void *object) {
    references += object != NULL;
    return object;
}

static void *weighed(void *memory) {
    host_bytes += (long)malloc_usable_size(memory);
    return memory;
}

static cl_int with_event(cl_int result, const cl_event *event) {
    references += result == CL_SUCCESS && event;
    return result;
}

WRAP(malloc, void *, size_t bytes) {
    return fails(__func__) ? NULL : weighed(__real_malloc(bytes));
}

WRAP(calloc, void *, size_t count, size_t size) {
    return fails(__func__) ? NULL : weighed(__real_calloc(count, size));
}

WRAP(strdup, char *, const char *text) {
    return fails(__func__) ? NULL : weighed(__real_strdup(text));
}

WRAP(realloc, void *, void *old, size_t bytes) {
    if (fails(__func__))
        return NULL;
    host_bytes -= (long)malloc_usable_size(old);
    return weighed(__real_realloc(old, bytes));
}

WRAP(posix_memalign, int, void **memory, size_t alignment, size_t bytes) {
    if (fails(__func__) || __real_posix_memalign(memory, alignment, bytes))
        return ENOMEM;
    weighed(*memory);
    return 0;
}

WRAP(free, void, void *memory) {
    host_bytes -= (long)malloc_usable_size(memory);
    __real_free(memory);
}

// clang-format off
WRAP_QUESTION(clGetPlatformInfo, cl_platform_id)
WRAP_QUESTION(clGetDeviceInfo, cl_device_id)
WRAP_QUESTION(clGetCommandQueueInfo, cl_command_queue)
WRAP_QUESTION(clGetMemObjectInfo, cl_mem)
WRAP_QUESTION(clGetProgramInfo, cl_program)
WRAP_QUESTION(clGetKernelInfo, cl_kernel)
WRAP_QUESTION(clGetEventProfilingInfo, cl_event)
WRAP_DEVICE_QUESTION(clGetProgramBuildInfo, cl_program)
WRAP_DEVICE_QUESTION(clGetKernelWorkGroupInfo, cl_kernel)
WRAP_RETAIN(clRetainContext, cl_context)
WRAP_RETAIN(clRetainCommandQueue, cl_command_queue)
WRAP_RETAIN(clRetainMemObject, cl_mem)
WRAP_RELEASE(clReleaseContext, cl_context)
WRAP_RELEASE(clReleaseCommandQueue, cl_command_queue)
WRAP_RELEASE(clReleaseMemObject, cl_mem)
WRAP_RELEASE(clReleaseProgram, cl_program)
WRAP_RELEASE(clReleaseKernel, cl_kernel)
WRAP_RELEASE(clReleaseEvent, cl_event)
WRAP_CALL(clSetMemObjectDestructorCallback, (buffer, notify, data), cl_mem buffer,
          void(CL_CALLBACK *notify)(cl_mem, void *), void *data)
WRAP_CALL(clFlush, (queue), cl_command_queue queue)
WRAP_CALL(clFinish, (queue), cl_command_queue queue)
WRAP_CALL(clWaitForEvents, (count, events), cl_uint count, const cl_event *events)
WRAP_CALL(clGetPlatformIDs, (room, ids, count), cl_uint room, cl_platform_id *ids, cl_uint *count)
WRAP_CALL(clGetDeviceIDs, (platform, type, room, ids, count),
          cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *ids,
          cl_uint *count)
WRAP_CALL(clSetKernelArg, (kernel, index, size, value),
          cl_kernel kernel, cl_uint index, size_t size, const void *value)
WRAP_CALL(clEnqueueBarrierWithWaitList, (queue, waits, events, event),
          cl_command_queue queue, EVENTS)
WRAP_TRANSFER(clEnqueueReadBuffer, void)
WRAP_TRANSFER(clEnqueueWriteBuffer, const void)
WRAP_CREATE(clCreateContext, cl_context, (properties, count, devices, notify, user, result),
            const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
            void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *), void *user)
WRAP_CREATE(clCreateCommandQueue, cl_command_queue, (context, device, properties, result),
            cl_context context, cl_device_id device, cl_command_queue_properties properties)
WRAP_CREATE(clCreateProgramWithSource, cl_program, (context, count, texts, lengths, result),
            cl_context context, cl_uint count, const char **texts, const size_t *lengths)
WRAP_CREATE(clCreateProgramWithBinary, cl_program,
            (context, count, devices, lengths, binaries, results, result),
            cl_context context, cl_uint count, const cl_device_id *devices, const size_t *lengths,
            const unsigned char **binaries, cl_int *results)
// clang-format on

// An extension's buffers could not be counted.
WRAP(clGetExtensionFunctionAddressForPlatform, void *, cl_platform_id platform, const char *name) {
    (void)platform, (void)name;
    return NULL;
}

static void CL_CALLBACK forget_buffer(cl_mem buffer, void *bytes) {
    (void)buffer;
    device_bytes -= (long)(intptr_t)bytes;
}

WRAP(clCreateBuffer, cl_mem, cl_context context, cl_mem_flags flags, size_t bytes, void *host,
     cl_int *result) {
    cl_mem buffer = fails(__func__) ? refuse(result)
                                    : __real_clCreateBuffer(context, flags, bytes, host, result);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (buffer && !__real_clSetMemObjectDestructorCallback(buffer, forget_buffer, (void *)bytes))
        device_bytes += (long)bytes;
    return counted(buffer);
}

WRAP(clEnqueueMapBuffer, void *, cl_command_queue queue, cl_mem buffer, cl_bool blocks,
     cl_map_flags flags, size_t offset, size_t bytes, EVENTS, cl_int *result) {
    if (fails(__func__))
        return refuse(result);
    mappings++;
    return __real_clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, bytes, waits, events,
                                     event, result);
}

WRAP(clEnqueueUnmapMemObject, cl_int, cl_command_queue queue, cl_mem buffer, void *host, EVENTS) {
    if (fails(__func__))
        return plan.result;
    mappings--;
    return __real_clEnqueueUnmapMemObject(queue, buffer, host, waits, events, event);
}

WRAP(clEnqueueMarkerWithWaitList, cl_int, cl_command_queue queue, EVENTS) {
    if (fails(__func__))
        return plan.result;
    return with_event(__real_clEnqueueMarkerWithWaitList(queue, waits, events, event), event);
}

WRAP(clEnqueueNDRangeKernel, cl_int, cl_command_queue queue, cl_kernel kernel, cl_uint axes,
     const size_t *offset, const size_t *items, const size_t *group, EVENTS) {
    if (fails(__func__))
        return plan.result;
    launches++;
    return with_event(__real_clEnqueueNDRangeKernel(queue, kernel, axes, offset, items, group,
                                                    waits, events, event),
                      event);
}

static struct {
    bool are_shared;
    size_t count, next_handle;
    struct built {
        char *text; // the source, and then the options
        cl_program program;
    } built[MAX_PROGRAMS];
    struct {
        cl_program handle, built;
    } latest[MAX_HANDLES];
} programs;

void watch_share_programs(void) {
    unsetenv("IMCL_CACHE"); // a program from the disk has no source to be known by
    programs.are_shared = true;
}

WRAP(clBuildProgram, cl_int, cl_program program, cl_uint count, const cl_device_id *devices,
     const char *options, void(CL_CALLBACK *notify)(cl_program, void *), void *user) {
    if (fails(__func__))
        return plan.result;
    if (!programs.are_shared)
        return __real_clBuildProgram(program, count, devices, options, notify, user);
    static char text[1 << 18];
    __real_clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof text / 2, text, NULL);
    strncat(text, options, sizeof text / 2);
    struct built *found = programs.built;
    while (found->text && strcmp(found->text, text) != 0)
        found++;
    if (!found->text) {
        if (++programs.count == MAX_PROGRAMS ||
            __real_clBuildProgram(program, count, devices, options, notify, user))
            abort();
        clRetainProgram(program);
        *found = (struct built){__real_strdup(text), program};
    }
    programs.latest[programs.next_handle % MAX_HANDLES].handle = program;
    programs.latest[programs.next_handle++ % MAX_HANDLES].built = found->program;
    return CL_SUCCESS;
}

WRAP(clCreateKernel, cl_kernel, cl_program program, const char *name, cl_int *result) {
    size_t index = programs.next_handle - 1;
    while (programs.are_shared && programs.latest[index % MAX_HANDLES].handle != program)
        index--;
    if (programs.are_shared)
        program = programs.latest[index % MAX_HANDLES].built;
    return counted(fails(__func__) ? refuse(result) : __real_clCreateKernel(program, name, result));
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
