#ifndef IMCL_RUNTIME_CONTEXT_H
#define IMCL_RUNTIME_CONTEXT_H

#include "imcl/kernel.h"
#include "runtime/error.h"
#include "runtime/fork.h"

#include <stdatomic.h>

// Host memory that the bus can reach by itself.
typedef struct imcl_pinned {
    cl_mem buffer;
    char *host;
} imcl_pinned;

// What src/ops/block_sizes.c keeps in a context.
typedef struct imcl_choices {
    bool are_read;
    int values[32]; // 0 for the built-in one
} imcl_choices;

struct imcl_context {
    atomic_int references;
    cl_context cl;
    cl_command_queue queue;
    bool is_out_of_order;
    // The driver compiles at a launch, and the caller has had no way to hold the queue up.
    atomic_bool waits_for_first_launches;
    imcl_device_info device;
    size_t least_lanes; // see device.h
    imcl_context_params params;
    char *cache_folder;           // or NULL
    _Atomic uint64_t image_bytes; // of the created images

    // Recursive. It guards the rest, and the state of every image of this context.
    pthread_mutex_t lock;
    int call_depth;
    // Each of these is the depth of an open call, or 0.
    int prepare_depth;   // the outermost that touches no pixel
    int measure_depth;   // the outermost that builds nothing, and borrows no scratch memory
    int operation_depth; // the outermost operation's
    int attempt_depth;   // the one that fails if memory runs out: see call.h
    int slab_depth;      // the one that works on a slab
    const char *operation;
    bool is_over_budget; // the attempt has asked for more memory than there is
    bool has_run_out;    // the latest lack of memory was the device's
    imcl_needs needs;
    struct imcl_slab_plan *slab_plan;

    size_t group_limit;    // the device's, until a kernel is refused
    imcl_choices *choices; // filled in at their first use
    imcl_usage usage;
    struct imcl_program *programs;
    struct imcl_scratch_block *scratch;
    struct imcl_staged_image *staged;
    struct imcl_table_copy *table_copies;
    struct imcl_profile *profile;
    struct imcl_crew *crew;
    imcl_pinned relay;

    // See mailbox.h. There is a message while the fault is being watched.
    cl_mem mailbox;
    const char *fault_message;
    bool is_fault_clear; // as far as the host knows
};

void imcl_context_retain(imcl_context *context);
void imcl_context_lock(imcl_context *context);
// Passes `status` through, so that a locked call is one line.
imcl_status imcl_context_unlock(imcl_context *context, imcl_status status);

// Keeps an out-of-order queue in order. It goes before and after each command.
imcl_status imcl_context_fence(imcl_context *context);
// Waits for the queue, and leaves the mailbox alone.
imcl_status imcl_context_wait(imcl_context *context);

// The device memory that the created images and the tables leave.
uint64_t imcl_context_free_bytes(const imcl_context *context);
// Allocates within the device's limits, giving up pooled scratch memory if that helps.
imcl_status imcl_context_allocate(imcl_context *context, cl_mem_flags flags, size_t bytes,
                                  cl_mem *buffer);
// Some drivers run out of memory only when a buffer is first used. After such a `result`, this
// gives up the pooled scratch memory, and says to try once more.
bool imcl_context_make_room(imcl_context *context, cl_int result);
// Passes `status` through. If it is out of memory, the message gains the bytes that are `needed`,
// unless that is 0 for unknown, and what the device has.
imcl_status imcl_explain_memory(imcl_context *context, uint64_t needed, imcl_status status);

void imcl_log(const imcl_context *context, imcl_log_level level, const char *format, ...)
    IMCL_PRINTF(3, 4);

#endif
