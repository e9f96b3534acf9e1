// Slabs share one plane with the slab before them, so two pieces belong together if they share a
// voxel of it. A first sweep finds which do. The second labels each slab again, and gives each
// piece its component's number.
#include "ops/label/slabs.h"
#include "imcl/convert.h"
#include "ops/check.h"
#include "ops/defines.h"
#include "ops/detach.h"
#include "ops/label/pieces.h"
#include "ops/tuning.h"
#include "ops/words.h"
#include "runtime/transfer.h"

#include <stdlib.h>

// A slab is planned with room for a piece in so many voxels.
enum { VOXELS_PER_PIECE = 16 };

typedef struct slab_job {
    const imcl_labelling *wanted;
    const imcl_layout *grid;
    int axis; // that is cut
    bool paints;
    imcl_pieces pieces;
    size_t start, last_start; // the first piece of this slab, and of the one before
    imcl_image *planes[2];    // on the host: this slab's first, and the last of the one before
} slab_job;

static imcl_status launch(const char *name, imcl_image *pieces, cl_mem numbers,
                          imcl_image *labels) {
    const int64_t voxels = imcl_layout_pixels(&pieces->layout);
    imcl_defines defines = {""};
    imcl_define_type(&defines, "LABEL", labels ? imcl_type_bits(labels->layout.type) : IMCL_U32);
    imcl_define_index(&defines, voxels);
    const imcl_kernel kernel = {"#include \"imcl/label/pieces.cl\"", defines.text, name};
    const imcl_arg args[] = {imcl_arg_image(pieces, IMCL_READ), imcl_arg_buffer(numbers),
                             imcl_arg_image(labels, IMCL_DISCARD)};
    return imcl_launch_items(imcl_image_context(pieces), &kernel, voxels, args, labels ? 3 : 2);
}

static imcl_image plane_of(const imcl_image *image, int axis, int64_t index) {
    int64_t origin[3] = {0}, size[3];
    for (int i = 0; i < 3; i++)
        size[i] = i == axis ? 1 : image->layout.size[i];
    origin[axis] = index;
    return imcl_image_part(image, origin, size);
}

static imcl_status fetch_plane(const slab_job *job, imcl_image *pieces, int64_t index, int which) {
    imcl_context *context = imcl_image_context(pieces);
    imcl_image plane = plane_of(pieces, job->axis, index), *packed = NULL;
    imcl_call_begin(context, IMCL_CALL_RUN);
    imcl_status status = imcl_borrow_like(&plane, IMCL_U32, 1, &packed);
    if (status == IMCL_OK)
        status = imcl_convert(&plane, packed);
    if (status == IMCL_OK && !context->prepare_depth)
        status = imcl_image_read(packed, job->planes[which]->storage->host);
    imcl_image_release(packed);
    return imcl_call_end(context, status);
}

static void join_planes(slab_job *job) {
    const uint32_t *own = (const void *)job->planes[0]->storage->host;
    const uint32_t *earlier = (const void *)job->planes[1]->storage->host;
    const int64_t voxels = imcl_layout_pixels(&job->planes[0]->layout);
    // Voxels that follow each other within one piece mostly do so in the other slab too.
    for (int64_t i = 0; i < voxels; i++)
        if (own[i] && (i == 0 || own[i] != own[i - 1] || earlier[i] != earlier[i - 1]))
            imcl_pieces_join(&job->pieces, job->start + own[i] - 1,
                             job->last_start + earlier[i] - 1);
}

static imcl_status find_firsts(slab_job *job, const imcl_slab *slab, imcl_image *pieces,
                               cl_mem words, size_t count) {
    imcl_context *context = imcl_image_context(pieces);
    IMCL_TRY(imcl_clear_words(context, words, (uint32_t)imcl_max((int64_t)count, 1)));
    IMCL_TRY(launch("find_piece_firsts", pieces, words, NULL));
    if (context->prepare_depth)
        return IMCL_OK;
    uint32_t *flipped = NULL;
    const imcl_status status =
        imcl_fetch_new(context, words, count * sizeof *flipped, (void **)&flipped);
    for (size_t i = 0; status == IMCL_OK && i < count; i++) {
        int64_t rest = ~flipped[i], index = 0, step = 1;
        for (int axis = 0; axis < 3;
             rest /= pieces->layout.size[axis], step *= job->grid->size[axis++])
            index +=
                (slab->origin[axis] - slab->margin[axis] + rest % pieces->layout.size[axis]) * step;
        job->pieces.firsts[job->start + i] = (uint64_t)index;
    }
    free(flipped);
    return status;
}

static imcl_status join_slab(slab_job *job, const imcl_slab *slab, imcl_image *pieces, cl_mem words,
                             size_t count) {
    IMCL_TRY(imcl_pieces_add(&job->pieces, count));
    if ((count || imcl_image_context(pieces)->prepare_depth) && !job->pieces.are_in_order)
        IMCL_TRY(find_firsts(job, slab, pieces, words, count));
    if (count && slab->margin[job->axis]) {
        IMCL_TRY(fetch_plane(job, pieces, 0, 0));
        join_planes(job);
    }
    return fetch_plane(job, pieces, pieces->layout.size[job->axis] - 1, 1);
}

static imcl_status paint_slab(const slab_job *job, const imcl_slab *slab, imcl_image *pieces,
                              cl_mem labels, size_t count) {
    if (count)
        IMCL_TRY(imcl_upload(imcl_image_context(pieces), job->pieces.parents + job->start, labels,
                             0, count * sizeof(cl_ulong)));
    imcl_image own = imcl_image_part(pieces, slab->margin, slab->size);
    return launch("paint_pieces", &own, labels, slab->parts.outputs[0]);
}

static imcl_status take_pieces(slab_job *job, const imcl_slab *slab, imcl_image *pieces) {
    imcl_context *context = imcl_image_context(pieces);
    uint64_t count = 0;
    cl_mem numbers = NULL;
    IMCL_TRY(imcl_label(slab->parts.inputs[0], pieces, &count, &job->wanted->params));
    const int64_t room =
        imcl_max((int64_t)count, imcl_layout_pixels(&pieces->layout) / VOXELS_PER_PIECE);
    IMCL_TRY(imcl_scratch(context, (size_t)room * sizeof(cl_ulong), &numbers));
    // One plan serves both sweeps.
    if (context->measure_depth)
        count = 0;
    if (job->paints || context->measure_depth)
        IMCL_TRY(paint_slab(job, slab, pieces, numbers, (size_t)count));
    if (!job->paints || context->measure_depth)
        IMCL_TRY(join_slab(job, slab, pieces, numbers, (size_t)count));
    job->last_start = job->start;
    job->start += (size_t)count;
    return IMCL_OK;
}

static imcl_status take_slab(void *job, const imcl_slab *slab) {
    const imcl_image *mask = slab->parts.inputs[0];
    if (imcl_layout_pixels(&mask->layout) > UINT32_MAX)
        return IMCL_FAIL(IMCL_ERROR_LIMIT, "label: a slab of %s has 2^32 voxels or more",
                         imcl_layout_size_text(&mask->layout).text);
    imcl_image *pieces = NULL;
    IMCL_TRY(imcl_borrow_like(mask, IMCL_U32, 1, &pieces));
    const imcl_status status = take_pieces(job, slab, pieces);
    imcl_image_release(pieces);
    return status;
}

// Cut along the slowest axis, the pieces come in raster order. Another may have smaller planes.
static imcl_status plan(slab_job *job, imcl_sweep *sweep) {
    int axes[3];
    const int count = (int)imcl_max(imcl_layout_long_axes(job->grid, axes), 1);
    imcl_status status = IMCL_ERROR_MEMORY;
    for (int i = count - 1; i >= 0 && (status == IMCL_ERROR_MEMORY || status == IMCL_ERROR_LIMIT);
         i--) {
        job->axis = axes[i];
        job->pieces.are_in_order = i == count - 1;
        for (int axis = 0; axis < 3; axis++)
            sweep->before[axis] = axis == job->axis ? 1 : IMCL_WHOLE_LINES;
        status = imcl_sweep_plan(sweep);
    }
    return status;
}

static imcl_status sweep_twice(slab_job *job, const imcl_operands *images) {
    imcl_sweep sweep = {*images, .step = take_slab, job};
    IMCL_TRY(plan(job, &sweep));
    const imcl_image plane = plane_of(images->inputs[0], job->axis, 0);
    IMCL_TRY(imcl_slabs_borrow(&plane, IMCL_U32, 1, &job->planes[0]));
    IMCL_TRY(imcl_slabs_borrow(&plane, IMCL_U32, 1, &job->planes[1]));
    IMCL_TRY(imcl_sweep_run(&sweep));
    uint64_t count = 0;
    IMCL_TRY(imcl_pieces_number(&job->pieces, &count));
    if (job->wanted->count)
        *job->wanted->count = count;
    IMCL_TRY(imcl_check_count("label", count, images->outputs[0]));
    job->paints = true;
    job->start = 0;
    return imcl_sweep_run(&sweep);
}

imcl_status imcl_label_in_slabs(void *labelling, const imcl_operands *images) {
    slab_job job = {labelling, .grid = &images->inputs[0]->layout};
    const imcl_status status = sweep_twice(&job, images);
    imcl_pieces_release(&job.pieces);
    return status;
}
