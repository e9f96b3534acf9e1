// A host that lends imcl its queue, buffers and events: the order of work, and what imcl keeps.
#include <imcl/imcl.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cmocka.h>

#define OK(call) assert_int_equal(call, 0)

enum { WIDTH = 512, HEIGHT = 64, PIXELS = WIDTH * HEIGHT, ROUNDS = 8 };

typedef struct host {
    cl_context context;
    cl_command_queue queue;
    cl_mem mask, distances;
} host;

typedef struct guest {
    imcl_context *context;
    imcl_image *mask, *distances;
} guest;

static host open_host(cl_command_queue_properties properties) {
    imcl_context *chooser = NULL;
    OK(imcl_context_create(NULL, &chooser));
    cl_device_id device = imcl_context_device(chooser)->id;
    imcl_context_release(chooser);
    cl_command_queue_properties offered = 0;
    OK(clGetDeviceInfo(device, CL_DEVICE_QUEUE_PROPERTIES, sizeof offered, &offered, NULL));
    if (properties & ~offered)
        skip();
    host h = {.context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL)};
    h.queue = clCreateCommandQueue(h.context, device, properties, NULL);
    h.mask = clCreateBuffer(h.context, 0, PIXELS, NULL, NULL);
    h.distances = clCreateBuffer(h.context, 0, sizeof(float[PIXELS]), NULL, NULL);
    assert_true(h.queue && h.mask && h.distances);
    return h;
}

static void close_host(const host *h) {
    OK(clReleaseMemObject(h->mask));
    OK(clReleaseMemObject(h->distances));
    OK(clReleaseCommandQueue(h->queue));
    OK(clReleaseContext(h->context));
}

static guest adopt(const host *h) {
    const imcl_layout bytes = imcl_layout_2d(IMCL_U8, WIDTH, HEIGHT);
    const imcl_layout floats = imcl_layout_like(&bytes, IMCL_F32, 1);
    guest g;
    OK(imcl_context_adopt(h->queue, NULL, &g.context));
    OK(imcl_image_wrap_buffer(g.context, &bytes, h->mask, 0, &g.mask));
    OK(imcl_image_wrap_buffer(g.context, &floats, h->distances, 0, &g.distances));
    return g;
}

static void release(const guest *g) {
    imcl_context_release(g->context);
    imcl_image_release(g->mask);
    imcl_image_release(g->distances);
}

// Enqueues a mask that is zero only in one column, to be written once `gate` completes, if given.
static void write_mask(const host *h, int column, cl_event gate) {
    static uint8_t mask[PIXELS];
    for (int i = 0; i < PIXELS; i++)
        mask[i] = i % WIDTH != column;
    OK(clEnqueueWriteBuffer(h->queue, h->mask, !gate, 0, PIXELS, mask, gate ? 1 : 0,
                            gate ? &gate : NULL, NULL));
}

static void check_distances(const float *distances, int column) {
    for (int i = 0; i < PIXELS; i++) {
        const float wanted = (float)abs(i % WIDTH - column);
        assert_float_equal(distances[i], wanted, 1e-3F);
    }
}

static void read_and_check(const host *h, int column) {
    static float distances[PIXELS];
    OK(clEnqueueReadBuffer(h->queue, h->distances, CL_TRUE, 0, sizeof distances, distances, 0, NULL,
                           NULL));
    check_distances(distances, column);
}

static void pause_briefly(void) {
    nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
}

// Gives the device time to run ahead, and checks that `event` has not.
static void assert_held_back(const host *h, cl_event event) {
    cl_int status = CL_COMPLETE;
    OK(clFlush(h->queue));
    pause_briefly();
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    assert_true(status > CL_RUNNING);
}

// So that a build is not what holds work back.
static void warm_up(const host *h, const guest *g) {
    write_mask(h, 0, NULL);
    OK(imcl_distance(g->mask, g->distances, NULL, NULL));
    read_and_check(h, 0);
}

static void work_keeps_its_place_in_the_queue(void **state) {
    static float distances[PIXELS];
    const host h = open_host(*(cl_command_queue_properties *)*state);
    const guest g = adopt(&h);
    warm_up(&h, &g);
    cl_event gate = clCreateUserEvent(h.context, NULL), read = NULL;
    write_mask(&h, 100, gate);
    OK(imcl_distance(g.mask, g.distances, NULL, NULL));
    OK(clEnqueueReadBuffer(h.queue, h.distances, CL_FALSE, 0, sizeof distances, distances, 0, NULL,
                           &read));
    assert_held_back(&h, read);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clWaitForEvents(1, &read));
    check_distances(distances, 100);
    OK(clReleaseEvent(gate));
    OK(clReleaseEvent(read));
    release(&g);
    close_host(&h);
}

static void events_order_work_with_another_queue(void **state) {
    const host h = open_host(*(cl_command_queue_properties *)*state);
    const guest g = adopt(&h);
    warm_up(&h, &g);
    host other = h;
    other.queue = clCreateCommandQueue(h.context, imcl_context_device(g.context)->id, 0, NULL);
    cl_event gate = clCreateUserEvent(h.context, NULL), done = NULL;
    OK(imcl_wait_for_event(g.context, gate));
    OK(imcl_distance(g.mask, g.distances, NULL, NULL));
    OK(imcl_record_event(g.context, &done));
    assert_held_back(&h, done);
    write_mask(&other, 200, NULL);
    OK(clFinish(other.queue));
    OK(clEnqueueBarrierWithWaitList(other.queue, 1, &done, NULL));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    read_and_check(&other, 200);
    OK(clReleaseEvent(gate));
    OK(clReleaseEvent(done));
    OK(clReleaseCommandQueue(other.queue));
    release(&g);
    close_host(&h);
}

typedef struct references {
    cl_uint context, queue, mask, distances, event;
} references;

static references count_references(const host *h, cl_event event) {
    const size_t size = sizeof(cl_uint);
    references r;
    OK(clGetContextInfo(h->context, CL_CONTEXT_REFERENCE_COUNT, size, &r.context, NULL));
    OK(clGetCommandQueueInfo(h->queue, CL_QUEUE_REFERENCE_COUNT, size, &r.queue, NULL));
    OK(clGetMemObjectInfo(h->mask, CL_MEM_REFERENCE_COUNT, size, &r.mask, NULL));
    OK(clGetMemObjectInfo(h->distances, CL_MEM_REFERENCE_COUNT, size, &r.distances, NULL));
    OK(clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, size, &r.event, NULL));
    return r;
}

// A driver holds references of its own, for a buffer's latest command and until its threads have
// tidied up. So every count follows the same commands, and a pause.
static references settled_references(const host *h, cl_event event) {
    const uint8_t zero = 0;
    OK(clEnqueueFillBuffer(h->queue, h->mask, &zero, 1, 0, PIXELS, 0, NULL, NULL));
    OK(clEnqueueFillBuffer(h->queue, h->distances, &zero, 1, 0, PIXELS, 0, NULL, NULL));
    OK(clFinish(h->queue));
    references earlier, later = count_references(h, event);
    do {
        earlier = later;
        pause_briefly();
        later = count_references(h, event);
    } while (memcmp(&earlier, &later, sizeof later) != 0);
    return later;
}

// Uses scratch memory, a view, a map, events and a call that fails.
static void operate(const host *h, const guest *g, cl_event event, int column) {
    imcl_image *flipped = NULL;
    cl_event done = NULL;
    void *pixels = NULL;
    write_mask(h, column, NULL);
    OK(imcl_wait_for_event(g->context, event));
    OK(imcl_image_flip(g->distances, 1, &flipped));
    OK(imcl_distance(g->mask, flipped, NULL, NULL));
    assert_int_equal(imcl_distance(g->distances, g->mask, NULL, NULL), IMCL_ERROR_ARGUMENT);
    OK(imcl_image_map(g->distances, IMCL_READ, &pixels));
    check_distances(pixels, column);
    OK(imcl_image_unmap(g->distances));
    OK(imcl_gaussian(g->distances, g->distances, NULL));
    OK(imcl_record_event(g->context, &done));
    OK(clReleaseEvent(done));
    imcl_image_release(flipped);
}

static void reference_counts_are_left_as_they_were(void **state) {
    const host h = open_host(*(cl_command_queue_properties *)*state);
    cl_event event = clCreateUserEvent(h.context, NULL);
    OK(clSetUserEventStatus(event, CL_COMPLETE));
    const references before = settled_references(&h, event);
    for (int round = 0; round < ROUNDS; round++) {
        const guest g = adopt(&h);
        operate(&h, &g, event, round);
        const references held = count_references(&h, event);
        assert_true(held.mask > before.mask && held.context > before.context);
        release(&g);
    }
    const references after = settled_references(&h, event);
    assert_memory_equal(&after, &before, sizeof before);
    OK(clReleaseEvent(event));
    close_host(&h);
}

int main(void) {
    cl_command_queue_properties in_order = 0, out_of_order = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(work_keeps_its_place_in_the_queue, &in_order),
        cmocka_unit_test_prestate(work_keeps_its_place_in_the_queue, &out_of_order),
        cmocka_unit_test_prestate(events_order_work_with_another_queue, &in_order),
        cmocka_unit_test_prestate(events_order_work_with_another_queue, &out_of_order),
        cmocka_unit_test_prestate(reference_counts_are_left_as_they_were, &in_order),
        cmocka_unit_test_prestate(reference_counts_are_left_as_they_were, &out_of_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
