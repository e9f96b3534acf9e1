// The options that drop labels.
#ifndef TOOLS_IMCL_DROPPING_H
#define TOOLS_IMCL_DROPPING_H

#include "imcl/selection.h"

typedef struct dropping {
    const char *volume_text, *least, *most, *edge, *largest;
    bool is_asked;
    double min_volume;
    imcl_select_params params;
} dropping;

// clang-format off
#define DROPPING_OPTIONS(rules)                                                                    \
    {"min-volume", 0, "V", "drop the components whose area or volume is under V",            \
     &(rules)->volume_text},                                                                       \
    {"min-size", 0, "N", "drop the components of fewer than N voxels", &(rules)->least},           \
    {"max-size", 0, "N", "drop those of more than N voxels", &(rules)->most},                      \
    {"drop-edge", 0, NULL, "drop those that touch the image's edge", &(rules)->edge},              \
    {"keep-largest", 0, "K", "of the rest, keep the K largest", &(rules)->largest}
// clang-format on

bool dropping_parse(dropping *rules);
imcl_status dropping_apply(const dropping *rules, imcl_image *labels, uint64_t *count);

#endif
