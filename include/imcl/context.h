// A context is one device and one queue, with the programs and scratch memory cached for them.
#ifndef IMCL_CONTEXT_H
#define IMCL_CONTEXT_H

#include "imcl/device.h"

typedef struct imcl_context imcl_context;

typedef enum imcl_log_level {
    IMCL_LOG_DEBUG,   // scratch allocations
    IMCL_LOG_INFO,    // the chosen device, each program built
    IMCL_LOG_WARNING, // the whole log of a failed build, a refused work-group size, cache trouble
} imcl_log_level;

// Runs on the thread of the call that logs. It must not call imcl.
typedef void imcl_log_fn(void *user, imcl_log_level level, const char *message);

// Runs on the thread of an operation that works in slabs: before the first and after each, with
// `done` going from 0 to 1, and never back. It returns false to cancel the operation. It must not
// call imcl.
typedef bool imcl_progress_fn(void *user, const char *operation, double done);

// Which kind of device the kernels' block sizes suit. AUTO follows the device; the others
// are for testing.
typedef enum imcl_shapes { IMCL_SHAPES_AUTO, IMCL_SHAPES_GPU, IMCL_SHAPES_CPU } imcl_shapes;

typedef struct imcl_context_params {
    size_t struct_size;
    const char *device; // a selector, as for imcl_device_list_select; unused when adopting
    imcl_log_fn *log;
    void *log_user;
    bool profile; // time every kernel: see profile.h

    // Where to keep compiled programs for later processes, or NULL. The folder is made on demand.
    // Past `cache_bytes`, those that were used longest ago go.
    const char *cache_folder;
    uint64_t cache_bytes;

    // The most device memory for the context's images, tables and scratch memory together. Some
    // operations take larger host images in slabs, and tell `progress`, if there is one.
    uint64_t max_memory_bytes;
    imcl_progress_fn *progress;
    void *progress_user;

    // The most threads that copy host images to and from the device, the calling one included.
    int copy_threads;

    // These make the device seem smaller or different, to force any code path on it.
    bool allow_fp64, allow_shared_memory;
    imcl_shapes shapes;
    size_t max_group_size;
    size_t max_local_bytes;
    uint64_t max_buffer_bytes;
} imcl_context_params;

#define IMCL_CONTEXT_DEFAULTS                                                                      \
    {                                                                                              \
        sizeof(imcl_context_params), NULL, NULL, NULL, false, NULL, UINT64_C(1) << 28, UINT64_MAX, \
            NULL, NULL, 12, true, true, IMCL_SHAPES_AUTO, SIZE_MAX, SIZE_MAX, UINT64_MAX           \
    }

typedef enum imcl_folder {
    IMCL_FOLDER_CACHE,  // $IMCL_CACHE, or $XDG_CACHE_HOME/imcl; the tools' `cache_folder`
    IMCL_FOLDER_TUNING, // $IMCL_TUNING, or $XDG_CONFIG_HOME/imcl: see tuning.h
} imcl_folder;

// Gives the user's folder, which need not exist. It is false if there is none, as when its own
// variable is empty, or if the path does not fit.
IMCL_API bool imcl_user_folder(imcl_folder kind, char *path, size_t size);

IMCL_API imcl_status imcl_context_create(const imcl_context_params *params, imcl_context **context);

// Makes a context that enqueues on the caller's queue, and retains it. imcl's work runs after what
// is already in the queue and before what follows, also on an out-of-order queue.
IMCL_API imcl_status imcl_context_adopt(cl_command_queue queue, const imcl_context_params *params,
                                        imcl_context **context);

// The context lives on until its last image is released, and then waits for its queue. NULL is
// allowed.
IMCL_API void imcl_context_release(imcl_context *context);

// The device's facts, lowered by the params.
IMCL_API const imcl_device_info *imcl_context_device(const imcl_context *context);
// Borrowed handles: retain them to keep them.
IMCL_API cl_context imcl_context_cl(imcl_context *context);
IMCL_API cl_command_queue imcl_context_queue(imcl_context *context);

// Waits for all enqueued work, and returns a failure that happened on the device.
IMCL_API imcl_status imcl_finish(imcl_context *context);
// Makes later work wait for `event`, without blocking the host.
IMCL_API imcl_status imcl_wait_for_event(imcl_context *context, cl_event event);
// Gives an event that completes when all work so far has. Release it with clReleaseEvent.
IMCL_API imcl_status imcl_record_event(imcl_context *context, cl_event *event);

typedef struct imcl_usage {
    uint64_t scratch_bytes;  // the most that the latest operation used at once
    uint64_t pooled_bytes;   // scratch memory kept for later calls
    uint64_t allocations;    // device buffers allocated so far
    uint64_t uploaded_bytes; // copied to the device so far
    uint64_t downloaded_bytes;
    uint64_t programs;           // built so far
    uint64_t programs_from_disk; // of those
    double build_seconds;
} imcl_usage;

IMCL_API imcl_usage imcl_context_usage(imcl_context *context);

// Gives the pooled scratch memory, and the faster layouts of tables, back to the driver.
IMCL_API void imcl_context_trim(imcl_context *context);

#endif
