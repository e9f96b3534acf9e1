#include "imcl/pyramid.h"
#include "ops/check.h"
#include "ops/detach.h"
#include "ops/pyramid/sheet.h"

#include <stdlib.h>

typedef struct step {
    const char *name;
    imcl_image *fine, *coarse, *output; // a reduction's output is its coarse image
    int sign;                           // of the expanded image, or 0 to reduce
} step;

int imcl_pyramid_levels(const imcl_layout *layout) {
    int levels = 1;
    while (imcl_min(layout->size[0], layout->size[1]) >> levels > 0)
        levels++;
    return levels;
}

imcl_layout imcl_pyramid_coarser(const imcl_layout *fine, imcl_type type) {
    imcl_layout coarse = *fine;
    for (int axis = 0; axis < 2 && axis < fine->axes; axis++) {
        coarse.size[axis] = (fine->size[axis] + 1) / 2;
        coarse.spacing[axis] *= 2;
    }
    return imcl_layout_like(&coarse, type, fine->channels);
}

static imcl_status check_coarse(const step *job) {
    const imcl_layout *fine = &job->fine->layout, *coarse = &job->coarse->layout;
    IMCL_TRY(imcl_image_check(imcl_image_context(job->fine), job->name, "coarse", job->coarse,
                              job->sign ? IMCL_READ : IMCL_DISCARD));
    IMCL_TRY(imcl_check_sheet(job->name, "coarse", job->coarse, true));
    const imcl_layout wanted = imcl_pyramid_coarser(fine, coarse->type);
    if (coarse->size[0] != wanted.size[0] || coarse->size[1] != wanted.size[1])
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: coarse is %s; fine is %s, which needs %s",
                         job->name, imcl_layout_size_text(coarse).text,
                         imcl_layout_size_text(fine).text, imcl_layout_size_text(&wanted).text);
    return imcl_check_channels(job->name, "coarse", job->coarse, fine->channels);
}

static imcl_status check(const step *job) {
    IMCL_TRY(
        imcl_image_check(imcl_image_context(job->fine), job->name, "fine", job->fine, IMCL_READ));
    IMCL_TRY(imcl_check_sheet(job->name, "fine", job->fine, true));
    IMCL_TRY(check_coarse(job));
    if (!job->sign)
        return IMCL_OK;
    IMCL_TRY(
        imcl_check_output(job->name, "output", job->output, job->fine, job->fine->layout.channels));
    IMCL_TRY(imcl_check_sheet(job->name, "output", job->output, true));
    if (job->sign < 0 && !imcl_type_is_signed(job->output->layout.type))
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "%s: output is %s; a Laplacian needs i16 or f32",
                         job->name, imcl_type_name(job->output->layout.type));
    return IMCL_OK;
}

// An item takes all channels only if it can read them as wide words.
static int channels_per_item(const imcl_image *fine, const imcl_sheet_grid *seen) {
    const int channels = fine->layout.channels;
    const bool takes_all = channels <= IMCL_SHEET_CHANNELS &&
                           imcl_sheet_of(fine, channels, seen, false).order == IMCL_INTERLEAVED;
    return takes_all ? channels : 1;
}

static imcl_status launch(const step *job, imcl_image *output) {
    imcl_context *context = imcl_image_context(job->fine);
    const imcl_tuning tuning = imcl_tuning_for(context);
    const imcl_sheet_grid seen = imcl_sheet_grid_for(job->fine, tuning.row_span, tuning.least_row);
    const int channels = channels_per_item(job->fine, &seen);
    imcl_image *coarse = job->sign ? job->coarse : output;
    const imcl_sheet sheets[] = {imcl_sheet_of(job->fine, channels, &seen, false),
                                 imcl_sheet_of(coarse, channels, &seen, true),
                                 imcl_sheet_of(output, channels, &seen, false)};
    imcl_defines defines = imcl_sheet_defines(&tuning, channels);
    imcl_define_sheet(&defines, "FINE_TYPE", "FINE_ORDER", &sheets[0]);
    imcl_define_sheet(&defines, "COARSE_TYPE", "COARSE_ORDER", &sheets[1]);
    if (job->sign)
        imcl_define_sheet(&defines, "OUTPUT_TYPE", "OUTPUT_ORDER", &sheets[2]);

    const int parts = job->fine->layout.channels / channels;
    const int64_t width = imcl_divide_up(seen.size[0], seen.span) * seen.span;
    const bool are_side_by_side = llabs(sheets->view.channel_step) < llabs(sheets->view.step);
    const int mingled = are_side_by_side && width * parts <= 1 << 30 ? parts : 1;
    const imcl_tiling tiling =
        imcl_tile_blocks(&tuning, (const int64_t[]){width * mingled, seen.size[1]},
                         job->sign ? IMCL_BLOCK_ROWS : 2 * tuning.reduce_rows);
    const cl_int size[2] = {(cl_int)seen.size[0], (cl_int)seen.size[1]};
    const imcl_kernel kernel = {"#include \"imcl/pyramid/steps.cl\"", defines.text,
                                job->sign ? "expand_image" : "reduce_image"};
    const imcl_arg args[] = {imcl_arg_image_buffer(job->fine, IMCL_READ),
                             imcl_arg_bytes(&sheets[0].view, sizeof sheets->view),
                             imcl_arg_image_buffer(coarse, job->sign ? IMCL_READ : IMCL_DISCARD),
                             imcl_arg_bytes(&sheets[1].view, sizeof sheets->view),
                             imcl_arg_bytes(size, sizeof size),
                             imcl_arg_i32(mingled),
                             imcl_arg_i32(tiling.width_bits),
                             imcl_arg_image_buffer(output, IMCL_DISCARD),
                             imcl_arg_bytes(&sheets[2].view, sizeof sheets->view),
                             imcl_arg_f32((float)job->sign)};
    const imcl_grid grid = {
        {(size_t)(tiling.tiles * tuning.block_group), (size_t)(parts / mingled)},
        {(size_t)tuning.block_group}};
    return imcl_launch(context, &kernel, &grid, args, IMCL_COUNT(args) - (job->sign ? 0 : 3));
}

static imcl_status write_output(const void *job, imcl_image *output) {
    IMCL_RETRY(imcl_image_context(output), launch(job, output));
    return IMCL_OK;
}

static imcl_status check_and_write(const step *job) {
    IMCL_TRY(check(job));
    const bool overlaps = job->sign ? imcl_images_clash(job->fine, job->output) ||
                                          imcl_images_overlap(job->coarse, job->output)
                                    : imcl_images_overlap(job->fine, job->output);
    return imcl_write_apart(overlaps, job->output, write_output, job);
}

static imcl_status run(const char *name, imcl_image *fine, imcl_image *coarse, imcl_image *output,
                       int sign) {
    IMCL_REQUIRE(name, fine);
    IMCL_REQUIRE(name, coarse);
    IMCL_REQUIRE(name, output);
    const step job = {name, fine, coarse, output, sign};
    imcl_context *context = imcl_image_context(fine);
    imcl_operation_begin(context, name);
    return imcl_call_end(context, check_and_write(&job));
}

imcl_status imcl_pyramid_reduce(imcl_image *fine, imcl_image *coarse) {
    return run("reduce", fine, coarse, coarse, 0);
}

imcl_status imcl_pyramid_expand_add(imcl_image *fine, imcl_image *coarse, imcl_image *output) {
    return run("expand and add", fine, coarse, output, 1);
}

imcl_status imcl_pyramid_expand_subtract(imcl_image *fine, imcl_image *coarse, imcl_image *output) {
    return run("expand and subtract", fine, coarse, output, -1);
}
