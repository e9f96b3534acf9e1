#include "ops/label/pieces.h"
#include "runtime/error.h"

#include <stdlib.h>

static imcl_status grow(uint64_t **numbers, size_t room) {
    uint64_t *grown = realloc(*numbers, room * sizeof *grown);
    if (!grown)
        return IMCL_FAIL_HOST_MEMORY(room * sizeof *grown);
    *numbers = grown;
    return IMCL_OK;
}

imcl_status imcl_pieces_add(imcl_pieces *pieces, size_t count) {
    const size_t end = pieces->count + count;
    if (end > pieces->room) {
        IMCL_TRY(grow(&pieces->parents, end + end / 2));
        IMCL_TRY(pieces->are_in_order ? IMCL_OK : grow(&pieces->firsts, end + end / 2));
        pieces->room = end + end / 2;
    }
    for (; pieces->count < end; pieces->count++)
        pieces->parents[pieces->count] = pieces->count;
    return IMCL_OK;
}

static uint64_t root_of(uint64_t *parents, uint64_t piece) {
    for (; parents[piece] != piece; piece = parents[piece])
        parents[piece] = parents[parents[piece]];
    return piece;
}

void imcl_pieces_join(imcl_pieces *pieces, uint64_t a, uint64_t b) {
    a = root_of(pieces->parents, a);
    b = root_of(pieces->parents, b);
    pieces->parents[a > b ? a : b] = a > b ? b : a;
}

typedef struct component {
    uint64_t first, label;
} component;

static int by_first(const void *a, const void *b) {
    const uint64_t one = ((const component *)a)->first, other = ((const component *)b)->first;
    return (one > other) - (one < other);
}

static imcl_status put_in_order(imcl_pieces *pieces, size_t count) {
    component *all = calloc(count, sizeof *all);
    if (!all)
        return IMCL_FAIL_HOST_MEMORY(count * sizeof *all);
    for (size_t i = 0; i < count; i++)
        all[i] = (component){UINT64_MAX, i + 1};
    for (size_t i = 0; i < pieces->count; i++) {
        uint64_t *first = &all[pieces->parents[i] - 1].first;
        *first = *first < pieces->firsts[i] ? *first : pieces->firsts[i];
    }
    qsort(all, count, sizeof *all, by_first);
    uint64_t *new_labels = pieces->firsts;
    for (size_t i = 0; i < count; i++)
        new_labels[all[i].label - 1] = i + 1;
    for (size_t i = 0; i < pieces->count; i++)
        pieces->parents[i] = new_labels[pieces->parents[i] - 1];
    free(all);
    return IMCL_OK;
}

imcl_status imcl_pieces_number(imcl_pieces *pieces, uint64_t *components) {
    uint64_t *parents = pieces->parents, count = 0;
    for (size_t i = 0; i < pieces->count; i++)
        parents[i] = parents[i] == i ? ++count : parents[parents[i]];
    *components = count;
    return pieces->are_in_order || count == 0 ? IMCL_OK : put_in_order(pieces, (size_t)count);
}

void imcl_pieces_release(imcl_pieces *pieces) {
    free(pieces->parents);
    free(pieces->firsts);
}
