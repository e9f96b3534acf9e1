// Contour pixels are marked, listed in raster order, and sorted by label: see cl/contours.cl.
#include "imcl/contours.h"
#include "ops/check.h"
#include "ops/defines.h"
#include "ops/scan.h"
#include "ops/sort.h"
#include "ops/tuning.h"
#include "runtime/mailbox.h"
#include "runtime/transfer.h"

#include <stdlib.h>

enum { ROWS = 8, LEAST_RUNS = 3 };

struct imcl_contours {
    size_t count, point_count;
    struct {
        cl_long label, first_point;
    } * heads;
    imcl_point *points;
};

typedef struct contours_job {
    imcl_context *context;
    imcl_image *labels;
    imcl_defines defines;
    int simd;
    uint32_t point_count;
    cl_mem marks, total, pixels, keys, order;
} contours_job;

static imcl_status check(const imcl_image *labels, imcl_contour_kind kind) {
    const imcl_layout *layout = &labels->layout;
    IMCL_TRY(imcl_check_input("contours", "input", labels));
    IMCL_TRY(imcl_check_integer("contours", "input", labels));
    if (kind != IMCL_CONTOUR_BOUNDARY && kind != IMCL_CONTOUR_CORNERS)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "contours: kind is %d, which is unknown", (int)kind);
    IMCL_TRY(imcl_check_slice("contours", labels));
    if (imcl_layout_pixels(layout) > INT64_C(4000000000) ||
        imcl_max(layout->size[0], layout->size[1]) - 1 > INT32_MAX)
        return IMCL_FAIL(IMCL_ERROR_LIMIT,
                         "contours: input is %s; the limits are 4e9 pixels, and 2^31 along an axis",
                         imcl_layout_size_text(layout).text);
    return IMCL_OK;
}

static imcl_status launch(const contours_job *job, const char *name, int64_t items,
                          const imcl_arg *args, size_t arg_count) {
    const imcl_kernel kernel = {"#include \"imcl/contours.cl\"", job->defines.text, name};
    return imcl_launch_items(job->context, &kernel, items, args, arg_count);
}

static imcl_status mark_points(contours_job *job) {
    const imcl_layout *layout = &job->labels->layout;
    const int64_t pixels = imcl_layout_pixels(layout);
    IMCL_TRY(imcl_scratch(job->context, (size_t)pixels, &job->marks));
    IMCL_TRY(imcl_mailbox(job->context, &job->total));
    const imcl_arg args[] = {imcl_arg_image(job->labels, IMCL_READ), imcl_arg_buffer(job->marks)};
    const int64_t strips =
        imcl_divide_up(layout->size[0], job->simd) * imcl_divide_up(layout->size[1], ROWS);
    IMCL_TRY(launch(job, "mark_contours", strips, args, IMCL_COUNT(args)));
    IMCL_TRY(imcl_list(job->context, job->marks, IMCL_U8, pixels, NULL, job->total));
    return imcl_fetch_total(job->context, job->total, &job->point_count);
}

static imcl_status sort_points(contours_job *job) {
    const imcl_layout *layout = &job->labels->layout;
    const uint32_t count = job->point_count;
    IMCL_TRY(imcl_scratch(job->context, count * sizeof(cl_uint), &job->pixels));
    IMCL_TRY(imcl_scratch(job->context, count * imcl_type_size(layout->type), &job->keys));
    IMCL_TRY(imcl_scratch(job->context, count * sizeof(cl_uint), &job->order));
    IMCL_TRY(imcl_list(job->context, job->marks, IMCL_U8, imcl_layout_pixels(layout), job->pixels,
                       NULL));
    const imcl_arg args[] = {imcl_arg_image(job->labels, IMCL_READ), imcl_arg_buffer(job->pixels),
                             imcl_arg_u32(count), imcl_arg_buffer(job->keys),
                             imcl_arg_buffer(job->order)};
    IMCL_TRY(launch(job, "read_contour_labels", count, args, IMCL_COUNT(args)));
    return imcl_sort(job->context, job->keys, layout->type, IMCL_UNKNOWN_BITS, count, &job->order);
}

// It leaves the marks telling which points are their contours' first.
static imcl_status fetch_points(const contours_job *job, imcl_contours *made) {
    const size_t bytes = job->point_count * sizeof *made->points;
    cl_mem points = NULL;
    IMCL_TRY(imcl_mailbox_or_scratch(job->context, bytes, &points));
    const imcl_arg args[] = {
        imcl_arg_buffer(job->pixels),   imcl_arg_u32((uint32_t)job->labels->layout.size[0]),
        imcl_arg_buffer(job->keys),     imcl_arg_buffer(job->order),
        imcl_arg_u32(job->point_count), imcl_arg_buffer(points),
        imcl_arg_buffer(job->marks)};
    IMCL_TRY(launch(job, "place_contour_points", job->point_count, args, IMCL_COUNT(args)));
    made->point_count = job->point_count;
    return imcl_fetch_new(job->context, points, bytes, (void **)&made->points);
}

static imcl_status fetch_heads(const contours_job *job, imcl_contours *made) {
    cl_mem firsts = job->pixels, heads = NULL; // the pixels have served
    uint32_t count = 0;
    IMCL_TRY(imcl_list(job->context, job->marks, IMCL_U8, job->point_count, firsts, job->total));
    IMCL_TRY(imcl_fetch_total(job->context, job->total, &count));
    const size_t bytes = count * sizeof *made->heads;
    IMCL_TRY(imcl_mailbox_or_scratch(job->context, bytes, &heads));
    const imcl_arg args[] = {imcl_arg_buffer(job->keys), imcl_arg_buffer(job->order),
                             imcl_arg_buffer(firsts), imcl_arg_u32(count), imcl_arg_buffer(heads)};
    IMCL_TRY(launch(job, "describe_contours", count, args, IMCL_COUNT(args)));
    made->count = job->context->prepare_depth ? 0 : count;
    return imcl_fetch_new(job->context, heads, bytes, (void **)&made->heads);
}

// A row's first and last run are read pixel by pixel.
static int choose_simd(const contours_job *job) {
    const imcl_layout layout = imcl_image_device_layout(job->labels);
    const int simd = imcl_tuning_for(job->context).simd;
    const bool is_dense = layout.stride[0] == (int64_t)imcl_type_size(layout.type);
    return is_dense && layout.size[0] >= LEAST_RUNS * (int64_t)simd ? simd : 1;
}

static imcl_status run(contours_job *job, imcl_contour_kind kind, imcl_contours *made) {
    IMCL_TRY(check(job->labels, kind));
    imcl_define_type(&job->defines, "LABEL", job->labels->layout.type);
    imcl_define(&job->defines, "WANTS_CORNERS", kind == IMCL_CONTOUR_CORNERS);
    imcl_define(&job->defines, "ROWS", ROWS);
    job->simd = choose_simd(job);
    imcl_define(&job->defines, "SIMD", job->simd);
    IMCL_TRY(mark_points(job));
    if (job->point_count == 0)
        return IMCL_OK;
    IMCL_TRY(sort_points(job));
    IMCL_TRY(fetch_points(job, made));
    return fetch_heads(job, made);
}

imcl_status imcl_find_contours(imcl_image *labels, imcl_contours **contours,
                               const imcl_contours_params *params) {
    IMCL_REQUIRE("contours", contours);
    *contours = NULL;
    IMCL_REQUIRE("contours", labels);
    imcl_contours_params chosen = IMCL_CONTOURS_DEFAULTS;
    IMCL_TRY(imcl_params_merge("contours", params, &chosen));
    imcl_contours *made = calloc(1, sizeof *made);
    if (!made)
        return IMCL_FAIL_HOST_MEMORY(sizeof *made);
    contours_job job = {.context = imcl_image_context(labels), .labels = labels};
    imcl_operation_begin(job.context, "contours");
    const imcl_status status = imcl_call_end(job.context, run(&job, chosen.kind, made));
    if (status == IMCL_OK)
        *contours = made;
    else
        imcl_contours_release(made);
    return status;
}

void imcl_contours_release(imcl_contours *contours) {
    if (!contours)
        return;
    free(contours->heads);
    free(contours->points);
    free(contours);
}

size_t imcl_contours_count(const imcl_contours *contours) {
    return contours->count;
}

imcl_contour imcl_contours_at(const imcl_contours *contours, size_t index) {
    if (index >= contours->count)
        return (imcl_contour){0};
    const size_t first = (size_t)contours->heads[index].first_point;
    const size_t end = index + 1 < contours->count ? (size_t)contours->heads[index + 1].first_point
                                                   : contours->point_count;
    return (imcl_contour){contours->heads[index].label, end - first, contours->points + first};
}
