#include "ceilings.h"
#include "blas/fit.h"
#include "common/allocate.h"
#include "common/report.h"
#include "imcl/image.h"
#include "timing.h"

#include <clblast_c.h>
#include <stdlib.h>
#include <string.h>

typedef struct probe {
    cl_command_queue queue;
    cl_mem buffers[3];
    size_t bytes, side;
    void *host;
    bool to_device;
} probe;

static bool worked(int result, const char *what) {
    return result == 0 || FAIL("%s failed with error %d", what, result);
}

static bool is_large(const imcl_context *context) {
    return imcl_context_device(context)->kind == IMCL_DEVICE_DISCRETE_GPU;
}

// Well past any cache, and within the device's memory.
static size_t probe_bytes(const imcl_context *context, size_t wanted) {
    const imcl_device_info *device = imcl_context_device(context);
    while (wanted > device->max_buffer_bytes || wanted > device->memory_bytes / 4)
        wanted /= 2;
    return wanted;
}

static bool create_buffer(imcl_context *context, probe *test, int index) {
    const float value = 0.37F;
    cl_int result = CL_SUCCESS;
    test->queue = imcl_context_queue(context);
    test->buffers[index] =
        clCreateBuffer(imcl_context_cl(context), CL_MEM_READ_WRITE, test->bytes, NULL, &result);
    return worked(result, "allocating a buffer") &&
           worked(clEnqueueFillBuffer(test->queue, test->buffers[index], &value, sizeof value, 0,
                                      test->bytes, 0, NULL, NULL),
                  "filling a buffer");
}

// Times `call` over `count` new buffers, and gives billions of `amount` a second.
static bool measure(imcl_context *context, probe *test, int count, bool (*call)(void *),
                    double amount, double *rate) {
    bool is_measured = true;
    timing times = {0};
    for (int i = 0; i < count; i++)
        is_measured = is_measured && create_buffer(context, test, i);
    is_measured = is_measured && time_calls(context, call, test, &times);
    for (int i = 0; i < count; i++)
        if (test->buffers[i])
            clReleaseMemObject(test->buffers[i]);
    *rate = is_measured ? 1e-9 * amount / times.median : 0;
    return is_measured;
}

static bool copy(void *state) {
    probe *test = state;
    return worked(CLBlastScopy(test->bytes / sizeof(float), test->buffers[0], 0, 1,
                               test->buffers[1], 0, 1, &test->queue, NULL),
                  "CLBlast's SCOPY");
}

static bool measure_copy(imcl_context *context, double *rate) {
    probe test = {.bytes = probe_bytes(context, is_large(context) ? 1 << 30 : 1 << 28)};
    return blas_fit_to(imcl_context_device(context)) &&
           measure(context, &test, 2, copy, 2.0 * (double)test.bytes, rate);
}

static bool multiply(void *state) {
    probe *test = state;
    const size_t n = test->side;
    return worked(CLBlastSgemm(CLBlastLayoutColMajor, CLBlastTransposeNo, CLBlastTransposeYes, n, n,
                               n, 1, test->buffers[0], 0, n, test->buffers[1], 0, n, 0,
                               test->buffers[2], 0, n, &test->queue, NULL),
                  "CLBlast's SGEMM");
}

static bool measure_sgemm(imcl_context *context, double *rate) {
    const size_t side = is_large(context) ? 4096 : 512;
    probe test = {.side = side, .bytes = side * side * sizeof(float)};
    return measure(context, &test, 3, multiply, 2.0 * (double)(side * side * side), rate);
}

static bool transfer(void *state) {
    const probe *test = state;
    return worked(test->to_device ? clEnqueueWriteBuffer(test->queue, test->buffers[0], CL_TRUE, 0,
                                                         test->bytes, test->host, 0, NULL, NULL)
                                  : clEnqueueReadBuffer(test->queue, test->buffers[0], CL_TRUE, 0,
                                                        test->bytes, test->host, 0, NULL, NULL),
                  "a transfer");
}

static bool measure_transfer(imcl_context *context, bool to_device, bool is_pinned, double *rate) {
    probe test = {.bytes = probe_bytes(context, 1 << 27), .to_device = to_device};
    const imcl_layout bytes = imcl_layout_1d(IMCL_U8, (int64_t)test.bytes);
    imcl_image *pinned = NULL;
    const bool has_memory = is_pinned
                                ? succeeded(imcl_image_create(context, &bytes, &pinned)) &&
                                      succeeded(imcl_image_map(pinned, IMCL_DISCARD, &test.host))
                                : (test.host = allocate(test.bytes)) != NULL;
    if (has_memory)
        memset(test.host, 1, test.bytes); // untouched pages would all be the same one
    const bool is_measured =
        has_memory && measure(context, &test, 1, transfer, (double)test.bytes, rate);
    imcl_image_release(pinned);
    if (!is_pinned)
        free(test.host);
    return is_measured;
}

static bool measure_pinned_upload(imcl_context *context, double *rate) {
    return measure_transfer(context, true, true, rate);
}

static bool measure_pinned_download(imcl_context *context, double *rate) {
    return measure_transfer(context, false, true, rate);
}

static bool measure_upload(imcl_context *context, double *rate) {
    return measure_transfer(context, true, false, rate);
}

static bool measure_download(imcl_context *context, double *rate) {
    return measure_transfer(context, false, false, rate);
}

const ceiling ceilings[CEILING_COUNT] = {
    {"ceiling/copy", "GB/s", "CLBlast SCOPY, read plus written", measure_copy},
    {"ceiling/sgemm", "GFLOP/s", "CLBlast SGEMM", measure_sgemm},
    {"ceiling/upload/pinned", "GB/s", "from pinned memory", measure_pinned_upload},
    {"ceiling/download/pinned", "GB/s", "to pinned memory", measure_pinned_download},
    {"ceiling/upload/malloc", "GB/s", "from malloc memory", measure_upload},
    {"ceiling/download/malloc", "GB/s", "to malloc memory", measure_download},
};

void ceilings_release(void) {
    CLBlastClearCache();
}
