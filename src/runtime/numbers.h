#ifndef IMCL_RUNTIME_NUMBERS_H
#define IMCL_RUNTIME_NUMBERS_H

#include <stddef.h>
#include <stdint.h>

static inline int64_t imcl_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t imcl_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t imcl_divide_up(int64_t count, int64_t part) {
    return (count + part - 1) / part;
}

// Halves `count` until that many take at most `limit`, or one is left.
static inline int imcl_halve_to_fit(int count, size_t each, size_t limit) {
    while (count > 1 && (size_t)count * each > limit)
        count /= 2;
    return count;
}

// The least power of two that reaches `count`, or else `limit`.
static inline int imcl_power_of_two(int64_t count, int limit) {
    int power = 1;
    while (power < count && power < limit)
        power *= 2;
    return power;
}

#endif
