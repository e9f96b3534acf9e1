// A program that owns its OpenCL context, queues and buffers, and lends them to imcl and CLBlast.
// It finds the shape halfway between two discs, where their signed distances add up to zero:
//
//     its own kernel draws -> imcl measures -> CLBlast adds -> imcl cuts -> its own kernel counts
//
// Only the count reaches the host.
#include <imcl/imcl.h>

#include <clblast_c.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 256, PIXELS = SIDE * SIDE };

static const char *source = //
    "kernel void draw(global uchar *mask, int radius) {\n"
    "    const int x = get_global_id(0), y = get_global_id(1), side = get_global_size(0);\n"
    "    const int dx = x - side / 2, dy = y - side / 2;\n"
    "    mask[y * side + x] = dx * dx + dy * dy <= radius * radius;\n"
    "}\n"
    "kernel void count(global const uchar *mask, global uint *area) {\n"
    "    if (mask[get_global_id(0)])\n"
    "        atomic_inc(area);\n"
    "}\n";

typedef struct host {
    cl_context context;
    cl_command_queue queue;      // out of order, and shared with imcl
    cl_command_queue blas_queue; // CLBlast takes no events to wait for, so it needs one in order
    cl_kernel draw, count;
    cl_mem mask, distances, area; // `distances` holds one image after the other
} host;

static void check_cl(cl_int result) {
    if (result == CL_SUCCESS)
        return;
    fprintf(stderr, "OpenCL error %d\n", result);
    exit(1);
}

static void check_imcl(imcl_status status) {
    if (status == IMCL_OK)
        return;
    fprintf(stderr, "%s\n", imcl_last_error());
    exit(1);
}

// Any cl_device_id will do. This one follows IMCL_DEVICE.
static cl_device_id choose_device(void) {
    imcl_device_list *list = NULL;
    size_t index = 0;
    check_imcl(imcl_device_list_create(&list));
    check_imcl(imcl_device_list_select(list, NULL, &index));
    cl_device_id device = imcl_device_list_at(list, index)->id;
    imcl_device_list_release(list);
    return device;
}

static cl_mem create_buffer(cl_context context, size_t bytes, void *values) {
    cl_int result = CL_SUCCESS;
    cl_mem buffer =
        clCreateBuffer(context, values ? CL_MEM_COPY_HOST_PTR : 0, bytes, values, &result);
    check_cl(result);
    return buffer;
}

static host open_host(cl_device_id device) {
    host h;
    cl_int result = CL_SUCCESS;
    h.context = clCreateContext(NULL, 1, &device, NULL, NULL, &result);
    check_cl(result);
    cl_command_queue_properties offered = 0;
    check_cl(clGetDeviceInfo(device, CL_DEVICE_QUEUE_PROPERTIES, sizeof offered, &offered, NULL));
    h.queue = clCreateCommandQueue(h.context, device,
                                   offered & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &result);
    check_cl(result);
    h.blas_queue = clCreateCommandQueue(h.context, device, 0, &result);
    check_cl(result);

    cl_program program = clCreateProgramWithSource(h.context, 1, &source, NULL, &result);
    check_cl(result);
    check_cl(clBuildProgram(program, 1, &device, "", NULL, NULL));
    h.draw = clCreateKernel(program, "draw", &result);
    check_cl(result);
    h.count = clCreateKernel(program, "count", &result);
    check_cl(result);
    clReleaseProgram(program);

    h.mask = create_buffer(h.context, PIXELS, NULL);
    h.distances = create_buffer(h.context, 2 * sizeof(float[PIXELS]), NULL);
    h.area = create_buffer(h.context, sizeof(cl_uint), &(cl_uint){0});
    return h;
}

static void close_host(const host *h) {
    clFinish(h->queue);
    clFinish(h->blas_queue);
    CLBlastClearCache(); // it holds on to the context
    clReleaseMemObject(h->mask);
    clReleaseMemObject(h->distances);
    clReleaseMemObject(h->area);
    clReleaseKernel(h->draw);
    clReleaseKernel(h->count);
    clReleaseCommandQueue(h->queue);
    clReleaseCommandQueue(h->blas_queue);
    clReleaseContext(h->context);
}

static void draw_disc(const host *h, cl_int radius) {
    const size_t items[] = {SIDE, SIDE};
    check_cl(clSetKernelArg(h->draw, 0, sizeof(cl_mem), &h->mask));
    check_cl(clSetKernelArg(h->draw, 1, sizeof radius, &radius));
    check_cl(clEnqueueNDRangeKernel(h->queue, h->draw, 2, NULL, items, NULL, 0, NULL, NULL));
}

// Adds the second image to the first. Events order the two queues, and the host does not wait.
static void add_distances(const host *h, imcl_context *imcl) {
    cl_command_queue queue = h->blas_queue;
    cl_event measured = NULL, added = NULL;
    check_imcl(imcl_record_event(imcl, &measured));
    check_cl(clEnqueueBarrierWithWaitList(queue, 1, &measured, NULL));
    check_cl(CLBlastSaxpy(PIXELS, 1, h->distances, PIXELS, 1, h->distances, 0, 1, &queue, &added));
    check_cl(clFlush(queue));
    check_imcl(imcl_wait_for_event(imcl, added));
    clReleaseEvent(measured);
    clReleaseEvent(added);
}

static cl_uint count_pixels(const host *h) {
    const size_t items = PIXELS;
    cl_event counted = NULL;
    cl_uint area = 0;
    check_cl(clSetKernelArg(h->count, 0, sizeof(cl_mem), &h->mask));
    check_cl(clSetKernelArg(h->count, 1, sizeof(cl_mem), &h->area));
    check_cl(clEnqueueNDRangeKernel(h->queue, h->count, 1, NULL, &items, NULL, 0, NULL, &counted));
    check_cl(
        clEnqueueReadBuffer(h->queue, h->area, CL_TRUE, 0, sizeof area, &area, 1, &counted, NULL));
    clReleaseEvent(counted);
    return area;
}

int main(void) {
    const host h = open_host(choose_device());
    const imcl_layout bytes = imcl_layout_2d(IMCL_U8, SIDE, SIDE);
    const imcl_layout floats = imcl_layout_like(&bytes, IMCL_F32, 1);
    imcl_context *imcl = NULL;
    imcl_image *mask = NULL, *first = NULL, *second = NULL;
    check_imcl(imcl_context_adopt(h.queue, NULL, &imcl));
    check_imcl(imcl_image_wrap_buffer(imcl, &bytes, h.mask, 0, &mask));
    check_imcl(imcl_image_wrap_buffer(imcl, &floats, h.distances, 0, &first));
    check_imcl(imcl_image_wrap_buffer(imcl, &floats, h.distances, sizeof(float[PIXELS]), &second));

    // These need no events: imcl's work follows what is in its queue, and precedes what comes next.
    imcl_distance_params inside_positive = IMCL_DISTANCE_DEFAULTS;
    inside_positive.is_signed = inside_positive.invert = true;
    draw_disc(&h, 30);
    check_imcl(imcl_distance(mask, first, NULL, &inside_positive));
    draw_disc(&h, 90);
    check_imcl(imcl_distance(mask, second, NULL, &inside_positive));
    add_distances(&h, imcl);
    check_imcl(imcl_convert(first, mask)); // negative sums saturate to 0
    printf("The shape halfway has %u pixels.\n", count_pixels(&h));

    const imcl_usage usage = imcl_context_usage(imcl);
    printf("imcl uploaded %" PRIu64 " bytes and downloaded %" PRIu64 ".\n", usage.uploaded_bytes,
           usage.downloaded_bytes);
    imcl_image_release(mask);
    imcl_image_release(first);
    imcl_image_release(second);
    imcl_context_release(imcl);
    close_host(&h);
    return 0;
}
