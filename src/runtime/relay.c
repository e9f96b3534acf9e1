#include "runtime/relay.h"
#include "runtime/transfer.h"

// A shorter transfer has smaller chunks, since its first and its last overlap with nothing.
enum { SLOTS = 3, SLOT_BYTES = 8 << 20, LEAST_CHUNK_BYTES = 1 << 20, FEWEST_CHUNKS = 4 };

typedef struct relay {
    imcl_context *context;
    const imcl_runs *runs;
    imcl_direction direction;
    cl_mem buffer;
    size_t offset, chunk_bytes, chunks;
    cl_event trips[SLOTS];
} relay;

static char *slot_of(const relay *job, size_t chunk) {
    return job->context->relay.host + chunk % SLOTS * job->chunk_bytes;
}

static size_t bytes_of(const relay *job, size_t chunk) {
    const size_t left = job->runs->bytes - chunk * job->chunk_bytes;
    return left < job->chunk_bytes ? left : job->chunk_bytes;
}

static void copy_chunk(const relay *job, size_t chunk) {
    imcl_runs_copy(job->context, job->runs, job->direction, chunk * job->chunk_bytes,
                   bytes_of(job, chunk), slot_of(job, chunk));
}

static imcl_status start_trip(relay *job, size_t chunk) {
    return imcl_transfer_start(job->context, slot_of(job, chunk), job->direction, job->buffer,
                               job->offset + chunk * job->chunk_bytes, bytes_of(job, chunk),
                               &job->trips[chunk % SLOTS]);
}

static imcl_status end_trip(relay *job, size_t chunk) {
    cl_event *trip = &job->trips[chunk % SLOTS];
    const imcl_status status = imcl_check_cl(
        clWaitForEvents(1, trip), "waiting for a transfer on %s", job->context->device.name);
    IMCL_TRY(imcl_explain_memory(job->context, 0, status));
    clReleaseEvent(*trip);
    *trip = NULL;
    return IMCL_OK;
}

// Each turn frees a slot of its last chunk, and sends the next one on its way.
static imcl_status take_turns(relay *job) {
    for (size_t turn = 0; turn < job->chunks + SLOTS; turn++) {
        if (turn >= SLOTS)
            IMCL_TRY(end_trip(job, turn - SLOTS));
        if (turn >= SLOTS && job->direction == IMCL_TO_HOST)
            copy_chunk(job, turn - SLOTS);
        if (turn < job->chunks && job->direction == IMCL_FROM_HOST)
            copy_chunk(job, turn);
        if (turn < job->chunks)
            IMCL_TRY(start_trip(job, turn));
    }
    return IMCL_OK;
}

imcl_status imcl_relay(imcl_context *context, const imcl_runs *runs, imcl_direction direction,
                       cl_mem buffer, size_t offset) {
    if (!context->relay.host)
        IMCL_TRY(imcl_pinned_create(context, (size_t)SLOTS * SLOT_BYTES, &context->relay));
    relay job = {context, runs, direction, buffer, offset, SLOT_BYTES, 0, {NULL}};
    while (job.chunk_bytes > LEAST_CHUNK_BYTES && job.chunk_bytes * FEWEST_CHUNKS > runs->bytes)
        job.chunk_bytes /= 2;
    job.chunks = (runs->bytes + job.chunk_bytes - 1) / job.chunk_bytes;
    const imcl_status status = take_turns(&job);
    if (status != IMCL_OK)
        clFinish(context->queue); // the slots must be idle for the next transfer
    for (size_t slot = 0; slot < SLOTS; slot++)
        if (job.trips[slot])
            clReleaseEvent(job.trips[slot]);
    return status;
}
