#include "ops/walk.h"
#include "ops/tuning.h"
#include "runtime/image.h"

#include <stdlib.h>

enum { AXES = 4, INPUT = 0, OUTPUT = 1 };

// These two are those of cl/common/walk.cl.
typedef struct walk_axis {
    cl_long size, stride[2];
} walk_axis;

typedef struct walk {
    cl_long offset[2];
    walk_axis row, items[AXES];
    cl_long row_axis;
} walk;

// The channels are an axis too. They all run forwards in the output, by rising stride.
static int order_axes(const imcl_layout layouts[2], walk *made) {
    int axes[AXES];
    const int count = imcl_layout_order(&layouts[OUTPUT], axes);
    for (int i = 0; i < count; i++) {
        walk_axis *own = &made->items[i];
        const bool is_flipped = imcl_stride_along(&layouts[OUTPUT], axes[i]) < 0;
        own->size = imcl_size_along(layouts, axes[i]);
        for (int side = 0; side < 2; side++) {
            const int64_t stride = imcl_stride_along(&layouts[side], axes[i]);
            made->offset[side] += is_flipped ? (own->size - 1) * stride : 0;
            own->stride[side] = is_flipped ? -stride : stride;
        }
    }
    return count;
}

static bool goes_on_in(const walk_axis *lower, const walk_axis *upper, int side) {
    return upper->stride[side] % lower->size == 0 &&
           upper->stride[side] / lower->size == lower->stride[side];
}

static int merge_axes(walk_axis axes[AXES], int count) {
    int last = 0;
    for (int i = 1; i < count; i++) {
        if (goes_on_in(&axes[last], &axes[i], INPUT) && goes_on_in(&axes[last], &axes[i], OUTPUT))
            axes[last].size *= axes[i].size;
        else
            axes[++last] = axes[i];
    }
    for (int i = count ? last + 1 : 0; i < AXES; i++)
        axes[i] = (walk_axis){.size = 1};
    return last + 1;
}

// Blocks lie along the output's memory. If the input's runs another way, the items go that way.
// Where items run one after another, they also go along a short row, so that their blocks are full.
static void share_out(walk *made, int count, int block, bool are_serial) {
    walk_axis *items = made->items;
    int nearest = 0;
    const walk_axis row = items[0];
    if (are_serial && 2 * row.size < block && items[1].size > row.size) {
        items[0] = items[1];
        items[nearest = 1] = row;
    }
    for (int i = 1; i < count; i++)
        if (items[i].stride[INPUT] &&
            llabs(items[i].stride[INPUT]) < llabs(items[nearest].stride[INPUT]))
            nearest = i;
    made->row = items[0];
    const int64_t blocks = imcl_divide_up(made->row.size, block), step = blocks > 1 ? block : 0;
    items[0] = (walk_axis){blocks, {step * made->row.stride[0], step * made->row.stride[1]}};
    const walk_axis first = items[nearest];
    for (int i = nearest; i > 0; i--)
        items[i] = items[i - 1];
    items[0] = first;
    made->row_axis = nearest > 0;
}

imcl_status imcl_walk(imcl_image *input, imcl_image *output, imcl_walker walker) {
    imcl_context *context = imcl_image_context(input);
    const imcl_layout layouts[] = {imcl_image_device_layout(input),
                                   imcl_image_device_layout(output)};
    const imcl_tuning tuning = imcl_tuning_for(context);
    walk made = {.offset = {imcl_image_device_offset(input), imcl_image_device_offset(output)}};
    const int count = merge_axes(made.items, order_axes(layouts, &made));
    share_out(&made, count, 4 * tuning.walk_quads, tuning.tile_group == 1);
    int64_t items = 1;
    for (int i = 0; i < AXES; i++)
        items *= made.items[i].size;

    imcl_define(&walker.defines, "QUADS", tuning.walk_quads);
    imcl_define_index(&walker.defines, items);
    const imcl_kernel kernel = {walker.source, walker.defines.text, walker.name};
    const imcl_arg args[] = {imcl_arg_image_buffer(input, IMCL_READ),
                             imcl_arg_image_buffer(output, IMCL_DISCARD),
                             imcl_arg_bytes(&made, sizeof made), walker.extra};
    return imcl_launch_items(context, &kernel, items, args, IMCL_COUNT(args) - !walker.extra.size);
}
