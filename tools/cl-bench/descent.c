#include "descent.h"
#include "cases/selection.h"

#include <math.h>
#include <stdio.h>

enum { MOST_ROUNDS = 3, MOST_SIZES = 64 };
static const double least_gain = 1.03; // less would be noise
static const double near_miss = 1.1;

typedef struct size_list {
    imcl_block_size sizes[MOST_SIZES];
    size_t count;
} size_list;

// With the values that they have now.
static size_list searched_sizes(const descent *search, bool has_shared) {
    size_list list = {.count = 0};
    imcl_block_size size;
    for (size_t i = 0; i < MOST_SIZES && imcl_block_size_at(search->context, i, &size); i++)
        if (size.choices[0] && (has_shared || *size.job) && passes_filter(size.job, search->filter))
            list.sizes[list.count++] = size;
    return list;
}

void descent_start(const descent *search, bool is_smallest) {
    const size_list list = searched_sizes(search, true);
    for (const imcl_block_size *size = list.sizes; size < list.sizes + list.count; size++)
        imcl_block_size_set(search->context, size->name,
                            is_smallest ? size->choices[0] : size->built_in);
}

// It returns whether another choice won.
static bool improve(const descent *search, const imcl_block_size *size) {
    int best = size->value;
    const double before = search->seconds(search->state, size->job);
    double least = before / least_gain;
    printf("%-14s %d: %.3g ms", size->name, best, 1e3 * before);
    for (const int *choice = size->choices; *choice; choice++) {
        if (*choice == size->value)
            continue;
        fflush(stdout);
        imcl_block_size_set(search->context, size->name, *choice);
        const double seconds = search->seconds(search->state, size->job);
        printf(isinf(seconds) ? "; %d: failed" : "; %d: %.3g", *choice, 1e3 * seconds);
        if (seconds < least) {
            least = seconds;
            best = *choice;
        }
    }
    printf(best == size->value ? "\n" : " -> %d\n", best);
    imcl_block_size_set(search->context, size->name, best);
    return best != size->value;
}

// It ends once every size has been tried since the last change.
static void descend(const descent *search, bool moves_shared) {
    const size_t count = searched_sizes(search, moves_shared).count;
    for (size_t step = 0, end = count; step < end && step < MOST_ROUNDS * count; step++) {
        const imcl_block_size size = searched_sizes(search, moves_shared).sizes[step % count];
        if (improve(search, &size))
            end = step + count;
    }
}

// The jobs' sizes have come to suit the shared one, so a choice that is nearly as fast with them
// may be faster with its own.
static void try_rival(const descent *search, const char *name, int choice) {
    const size_list winners = searched_sizes(search, true);
    const double before = search->seconds(search->state, "");
    imcl_block_size_set(search->context, name, choice);
    if (search->seconds(search->state, "") < near_miss * before) {
        printf("\nWith %s at %d:\n", name, choice);
        descend(search, false);
        const double seconds = search->seconds(search->state, "");
        printf("That takes %.3g ms, against %.3g.\n", 1e3 * seconds, 1e3 * before);
        if (seconds < before / least_gain)
            return;
    }
    for (size_t i = 0; i < winners.count; i++)
        imcl_block_size_set(search->context, winners.sizes[i].name, winners.sizes[i].value);
}

void descent_run(const descent *search) {
    descend(search, true);
    const size_list list = searched_sizes(search, true);
    for (const imcl_block_size *size = list.sizes; size < list.sizes + list.count; size++)
        for (const int *choice = size->choices; !*size->job && *choice; choice++)
            if (*choice != size->value)
                try_rival(search, size->name, *choice);
}
