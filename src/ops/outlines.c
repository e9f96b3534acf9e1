// Posts on the pieces' borders are linked into rings, which are ranked and sorted: see
// cl/outlines/.
#include "imcl/outlines.h"
#include "imcl/label.h"
#include "ops/check.h"
#include "ops/defines.h"
#include "ops/detach.h"
#include "ops/pack.h"
#include "ops/scan.h"
#include "ops/sort.h"
#include "ops/tuning.h"
#include "ops/words.h"
#include "runtime/mailbox.h"
#include "runtime/transfer.h"

#include <stdlib.h>

enum { WORD_PIXELS = 8, POST_BYTES = 12, LINK_BYTES = 16, MOST_ROUNDS = 32 };

// ring in cl/outlines/rings.cl.
typedef struct ring {
    cl_long label;
    cl_uint first_point, is_hole;
} ring;

struct imcl_outlines {
    size_t count, point_count;
    ring *rings;
    imcl_point *points;
};

typedef struct outlines_job {
    imcl_context *context;
    imcl_image *labels, *pieces;
    imcl_defines defines;
    uint32_t post_count, ring_count;
    cl_mem total, words, posts, links, leaders, ring_labels, order;
} outlines_job;

static imcl_status check(const imcl_image *labels) {
    const int64_t *size = labels->layout.size;
    IMCL_TRY(imcl_check_input("outlines", "input", labels));
    IMCL_TRY(imcl_check_integer("outlines", "input", labels));
    IMCL_TRY(imcl_check_slice("outlines", labels));
    if (imcl_divide_up(size[0], IMCL_WORD_BITS) * size[1] >= (1 << 30) / IMCL_WORD_BITS)
        return IMCL_FAIL(
            IMCL_ERROR_LIMIT,
            "outlines: input is %s; with rows rounded up to 32 pixels, the limit is under 2^30",
            imcl_layout_size_text(&labels->layout).text);
    return IMCL_OK;
}

static imcl_status launch(const outlines_job *job, const char *name, int64_t items,
                          const imcl_arg *args, size_t arg_count) {
    const imcl_kernel kernel = {"#include \"imcl/outlines/posts.cl\"", job->defines.text, name};
    return imcl_launch_items(job->context, &kernel, items, args, arg_count);
}

// For the kernels of cl/outlines/posts.cl, which take the first `arg_count` of these.
static imcl_status launch_on_pieces(const outlines_job *job, const char *name, int64_t items,
                                    cl_mem fourth, size_t arg_count) {
    const int64_t *size = job->labels->layout.size;
    const cl_int2 sizes = {{(cl_int)size[0], (cl_int)size[1]}};
    const imcl_arg args[] = {imcl_arg_image_buffer(job->pieces, IMCL_READ),
                             imcl_arg_bytes(&sizes, sizeof sizes),
                             imcl_arg_buffer(job->words),
                             imcl_arg_buffer(fourth),
                             imcl_arg_buffer(job->posts),
                             imcl_arg_buffer(job->links),
                             imcl_arg_u32(job->post_count)};
    return launch(job, name, items, args, arg_count);
}

static imcl_status find_posts(outlines_job *job) {
    const int64_t *size = job->labels->layout.size;
    const int64_t words = imcl_divide_up(size[0], WORD_PIXELS) * size[1];
    cl_mem before = NULL;
    IMCL_TRY(imcl_scratch(job->context, (size_t)words * sizeof(cl_uint), &job->words));
    IMCL_TRY(imcl_scratch(job->context, (size_t)words * sizeof(cl_uint), &before));
    IMCL_TRY(launch_on_pieces(job, "mark_posts", words, before, 4));
    IMCL_TRY(imcl_scan(job->context, before, words, job->total));
    IMCL_TRY(imcl_fetch_total(job->context, job->total, &job->post_count));
    if (job->post_count == 0)
        return IMCL_OK;
    IMCL_TRY(imcl_scratch(job->context, (size_t)job->post_count * POST_BYTES, &job->posts));
    IMCL_TRY(imcl_scratch(job->context, (size_t)job->post_count * LINK_BYTES, &job->links));
    IMCL_TRY(launch_on_pieces(job, "list_posts", words, before, 5));
    return launch_on_pieces(job, "link_posts", job->post_count, before, 7);
}

static imcl_status find_leaders(outlines_job *job) {
    const uint32_t count = job->post_count;
    cl_mem links[2] = {job->links}, found_lower = NULL;
    IMCL_TRY(imcl_scratch(job->context, (size_t)count * LINK_BYTES, &links[1]));
    IMCL_TRY(imcl_borrow_zeros(job->context, MOST_ROUNDS, &found_lower));
    // An even number of rounds ends in the first array.
    for (uint32_t round = 0; round % 2 || UINT64_C(1) << round <= count; round++) {
        const imcl_arg args[] = {imcl_arg_u32(count), imcl_arg_buffer(links[round % 2]),
                                 imcl_arg_buffer(links[1 - round % 2]), imcl_arg_u32(round),
                                 imcl_arg_buffer(found_lower)};
        IMCL_TRY(launch(job, "double_links", count, args, IMCL_COUNT(args)));
    }
    cl_mem is_leader = links[1];
    const imcl_arg args[] = {imcl_arg_u32(count), imcl_arg_buffer(job->links),
                             imcl_arg_buffer(is_leader)};
    IMCL_TRY(launch(job, "mark_leaders", count, args, IMCL_COUNT(args)));
    IMCL_TRY(imcl_scratch(job->context, count * sizeof(cl_uint), &job->leaders));
    IMCL_TRY(imcl_list(job->context, is_leader, IMCL_U8, count, job->leaders, job->total));
    return imcl_fetch_total(job->context, job->total, &job->ring_count);
}

static imcl_status sort_rings(outlines_job *job) {
    const imcl_type type = job->labels->layout.type;
    const uint32_t count = job->ring_count;
    cl_mem ring_pieces = NULL;
    IMCL_TRY(imcl_scratch(job->context, count * sizeof(cl_uint), &ring_pieces));
    IMCL_TRY(imcl_scratch(job->context, count * imcl_type_size(type), &job->ring_labels));
    IMCL_TRY(imcl_scratch(job->context, count * sizeof(cl_uint), &job->order));
    const imcl_arg args[] = {imcl_arg_u32(count),
                             imcl_arg_buffer(job->leaders),
                             imcl_arg_buffer(job->posts),
                             imcl_arg_image_buffer(job->pieces, IMCL_READ),
                             imcl_arg_image(job->labels, IMCL_READ),
                             imcl_arg_buffer(ring_pieces),
                             imcl_arg_buffer(job->ring_labels),
                             imcl_arg_buffer(job->order)};
    IMCL_TRY(launch(job, "read_ring_keys", count, args, IMCL_COUNT(args)));
    // No piece has a number above the count of rings.
    IMCL_TRY(imcl_sort(job->context, ring_pieces, IMCL_U32, count, count, &job->order));
    return imcl_sort(job->context, job->ring_labels, type, IMCL_UNKNOWN_BITS, count, &job->order);
}

static imcl_status fetch_rings(const outlines_job *job, imcl_outlines *made) {
    imcl_context *context = job->context;
    const uint32_t count = job->ring_count;
    cl_mem first_points = NULL, rings = NULL, points = NULL;
    IMCL_TRY(imcl_scratch(context, count * sizeof(cl_uint), &first_points));
    IMCL_TRY(imcl_scratch(context, count * sizeof(ring), &rings));
    const imcl_arg args[] = {imcl_arg_u32(count),
                             imcl_arg_buffer(job->leaders),
                             imcl_arg_buffer(job->posts),
                             imcl_arg_buffer(job->links),
                             imcl_arg_buffer(job->order),
                             imcl_arg_buffer(first_points),
                             imcl_arg_buffer(job->ring_labels),
                             imcl_arg_buffer(rings)};
    IMCL_TRY(launch(job, "measure_rings", count, args, IMCL_COUNT(args) - 2));
    IMCL_TRY(imcl_scan(context, first_points, count, job->total));
    IMCL_TRY(launch(job, "describe_rings", count, args, IMCL_COUNT(args)));
    uint32_t point_count = 0;
    IMCL_TRY(imcl_fetch_total(job->context, job->total, &point_count));
    IMCL_TRY(imcl_mailbox_or_scratch(context, point_count * sizeof(imcl_point), &points));
    IMCL_TRY(launch_on_pieces(job, "place_ring_points", job->post_count, points, 7));
    made->count = context->prepare_depth ? 0 : count;
    made->point_count = point_count;
    IMCL_TRY(imcl_fetch_new(context, rings, count * sizeof(ring), (void **)&made->rings));
    return imcl_fetch_new(context, points, point_count * sizeof(imcl_point),
                          (void **)&made->points);
}

static imcl_status run(outlines_job *job, imcl_outlines *made) {
    const imcl_label_params by_edges = {sizeof by_edges, 0, true};
    IMCL_TRY(check(job->labels));
    imcl_define_type(&job->defines, "LABEL", job->labels->layout.type);
    IMCL_TRY(imcl_mailbox(job->context, &job->total));
    IMCL_TRY(imcl_borrow_like(job->labels, IMCL_U32, 1, &job->pieces));
    IMCL_TRY(imcl_label(job->labels, job->pieces, NULL, &by_edges));
    IMCL_TRY(find_posts(job));
    if (job->post_count == 0)
        return IMCL_OK;
    IMCL_TRY(find_leaders(job));
    IMCL_TRY(sort_rings(job));
    return fetch_rings(job, made);
}

imcl_status imcl_find_outlines(imcl_image *labels, imcl_outlines **outlines) {
    IMCL_REQUIRE("outlines", outlines);
    *outlines = NULL;
    IMCL_REQUIRE("outlines", labels);
    imcl_outlines *made = calloc(1, sizeof *made);
    if (!made)
        return IMCL_FAIL_HOST_MEMORY(sizeof *made);
    outlines_job job = {.context = imcl_image_context(labels), .labels = labels};
    imcl_operation_begin(job.context, "outlines");
    imcl_status status = run(&job, made);
    imcl_image_release(job.pieces);
    if ((status = imcl_call_end(job.context, status)) == IMCL_OK)
        *outlines = made;
    else
        imcl_outlines_release(made);
    return status;
}

void imcl_outlines_release(imcl_outlines *outlines) {
    if (!outlines)
        return;
    free(outlines->rings);
    free(outlines->points);
    free(outlines);
}

size_t imcl_outlines_count(const imcl_outlines *outlines) {
    return outlines->count;
}

imcl_ring imcl_outlines_at(const imcl_outlines *outlines, size_t index) {
    if (index >= outlines->count)
        return (imcl_ring){0};
    const ring *own = &outlines->rings[index];
    const size_t end = index + 1 < outlines->count ? own[1].first_point : outlines->point_count;
    return (imcl_ring){own->label, own->is_hole, end - own->first_point,
                       outlines->points + own->first_point};
}
