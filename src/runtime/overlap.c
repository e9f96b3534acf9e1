// Whether strided arrays share a byte. Their spans alone cannot tell: the channels of one image, or
// two crops side by side, interleave without touching.
#include "runtime/image.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_STEPS = 8, SEARCH_BUDGET = 1000 };

// An array's bytes are its lowest one plus any sum of steps, each taken 0 to `repeats` times.
typedef struct steps {
    int count;
    struct step {
        int64_t bytes, repeats;
    } largest_first[MAX_STEPS];
} steps;

static void add_step(steps *list, int64_t stride, int64_t size) {
    if (size == 1)
        return;
    const struct step added = {llabs(stride), size - 1};
    int at = list->count++;
    for (; at > 0 && list->largest_first[at - 1].bytes < added.bytes; at--)
        list->largest_first[at] = list->largest_first[at - 1];
    list->largest_first[at] = added;
}

static void add_steps_of(steps *list, const imcl_layout *layout) {
    add_step(list, layout->channel_stride, layout->channels);
    for (int axis = 0; axis < 3; axis++)
        add_step(list, layout->stride[axis], layout->size[axis]);
}

static int64_t reach_from(const steps *list, int index) {
    int64_t reach = 0;
    for (; index < list->count; index++)
        reach += list->largest_first[index].bytes * list->largest_first[index].repeats;
    return reach;
}

bool imcl_layout_overlaps_itself(const imcl_layout *layout) {
    steps list = {0};
    add_steps_of(&list, layout);
    for (int i = 0; i < list.count; i++)
        if (list.largest_first[i].bytes <
            reach_from(&list, i + 1) + (int64_t)imcl_type_size(layout->type))
            return true;
    return false;
}

// Whether the steps from `index` on can add up to `target`, or to at most `slack` less.
// NOLINTNEXTLINE(misc-no-recursion): at most MAX_STEPS deep
static bool can_reach(const steps *list, int index, int64_t target, int64_t slack, int *budget) {
    if (target < 0 || target > reach_from(list, index) + slack)
        return false;
    if (index == list->count || list->largest_first[index].bytes == 0 || --*budget < 0)
        return true;
    struct step step = list->largest_first[index++];
    for (; index < list->count && list->largest_first[index].bytes == step.bytes; index++)
        step.repeats += list->largest_first[index].repeats;

    const int64_t rest = reach_from(list, index) + slack;
    int64_t times = target / step.bytes < step.repeats ? target / step.bytes : step.repeats;
    for (; times >= 0 && target - times * step.bytes <= rest; times--)
        if (can_reach(list, index, target - times * step.bytes, slack, budget))
            return true;
    return false;
}

bool imcl_layouts_overlap(const imcl_layout *a, const imcl_layout *b, int64_t distance) {
    // They meet if steps up from a's lowest byte and steps down from b's highest close the gap.
    steps list = {0};
    add_steps_of(&list, a);
    add_steps_of(&list, b);
    const int64_t gap = distance + imcl_layout_span(b).end - 1 - imcl_layout_span(a).first;
    const int64_t slack = (int64_t)(imcl_type_size(a->type) + imcl_type_size(b->type)) - 2;
    int budget = SEARCH_BUDGET;
    return can_reach(&list, 0, gap, slack, &budget);
}

// The address of pixel (0, 0, 0) in `*memory`, which is NULL for the host's.
static int64_t locate(const imcl_image *image, const void **memory) {
    const imcl_storage *storage = image->storage;
    *memory = storage->parent ? storage->parent : storage->buffer;
    if (!*memory && !storage->host)
        *memory = storage; // an imagined one
    return image->offset +
           (*memory ? (int64_t)storage->offset_in_parent : (int64_t)(intptr_t)storage->host);
}

bool imcl_images_overlap(const imcl_image *a, const imcl_image *b) {
    const void *a_memory = NULL, *b_memory = NULL;
    const int64_t distance = locate(b, &b_memory) - locate(a, &a_memory);
    return a_memory == b_memory && imcl_layouts_overlap(&a->layout, &b->layout, distance);
}

bool imcl_images_coincide(const imcl_image *a, const imcl_image *b) {
    const imcl_layout *first = &a->layout, *second = &b->layout;
    return a->storage == b->storage && a->offset == b->offset && first->type == second->type &&
           first->channels == second->channels && first->channel_stride == second->channel_stride &&
           !memcmp(first->size, second->size, sizeof first->size) &&
           !memcmp(first->stride, second->stride, sizeof first->stride);
}

bool imcl_images_clash(const imcl_image *input, const imcl_image *output) {
    return imcl_images_overlap(input, output) && !imcl_images_coincide(input, output);
}
