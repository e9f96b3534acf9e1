#include "ops/block_sizes.h"
#include "imcl/tuning.h"
#include "runtime/disk_cache.h"

#include <errno.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_BYTES = 28, KEY_BYTES = 2048, FOLDER_BYTES = 1 << 20, MIB = 1 << 20 };

typedef struct knob {
    const char *name;
    size_t offset;
    const char *job;
    int on_gpu[IMCL_MAX_CHOICES + 1], on_cpu[IMCL_MAX_CHOICES + 1];
} knob;

// Later releases must read these, and the file around them: see "Tuning" in docs/benchmark.md.
typedef struct stored_size {
    char name[NAME_BYTES];
    int32_t value; // 0 for the built-in one
} stored_size;

#define FIELD(name) #name, offsetof(imcl_tuning, name)

// Any choices go together. `group` caps the other groups, so they have no knobs: a search of one
// knob at a time would never raise both.
static const knob knobs[] = {
    {FIELD(group), "", {64, 128, 256}, {16, 64, 256}},
    {FIELD(tile_lines), "distance", {8, 16, 32}, {8, 16, 32}},
    {FIELD(segment), "distance", {8, 16}, {8, 16}},
    {FIELD(heavy_segment), "distance", {8, 16}, {8, 16}},
    {FIELD(radix_bits), "distance", {1, 2, 3, 4}, {1, 2, 3, 4}},
    {FIELD(first_anchors), "distance", {8, 16, 32, 64}, {4, 8, 16, 32}},
    {FIELD(tile_words), "label", {128, 256, 512}, {1024, 2048, 4096, 8192}},
    {FIELD(word_aspect), "label", {1, 4, 16}, {1, 4, 16}},
    {FIELD(shares), "label", {1, 2, 4, 8}, {0}},
    {FIELD(paint_words), "label", {128, 256, 512}, {128, 512, 1024, 2048}},
    {FIELD(quads), "statistics", {2, 4, 8}, {2, 4, 8}},
    {FIELD(patch_blocks), "statistics", {256, 1024, 4096}, {1024, 4096, 16384}},
    {FIELD(usual_chunk), "gaussian", {0}, {128, 256, 512}},
    {FIELD(fewest_lines), "gaussian", {4, 8, 16}, {0}},
    {FIELD(most_lines), "gaussian", {16, 32, 64}, {0}},
    {FIELD(tile_blocks), "fusion", {128, 256}, {256, 1024, 4096}},
    {FIELD(block_aspect), "fusion", {1, 4, 16}, {4, 16, 64}},
    {FIELD(start_groups), "fusion", {2, 4, 8}, {2, 8}},
    {FIELD(lookup_batch), "lookup", {1, 2, 4}, {64, 256, 1024}},
    {FIELD(bin_bytes), "lookup", {MIB, 2 * MIB, 8 * MIB, 16 * MIB}, {0}},
    {FIELD(lut_batch), "lut", {1, 2, 4}, {64, 256, 1024}},
    {FIELD(resample_rows), "resample", {4, 8, 16}, {4, 8, 16}},
};

_Static_assert(IMCL_COUNT(knobs) <= IMCL_COUNT((imcl_choices){0}.values), "too many knobs");

static int *field_of(imcl_tuning *tuning, const knob *own) {
    return (int *)((char *)tuning + own->offset);
}

static const knob *knob_called(const char *name) {
    for (size_t i = 0; i < IMCL_COUNT(knobs); i++)
        if (!strncmp(knobs[i].name, name, NAME_BYTES))
            return &knobs[i];
    return NULL;
}

static const int *choices_of(const imcl_context *context, const knob *own) {
    return imcl_shapes_of(context) == IMCL_SHAPES_CPU ? own->on_cpu : own->on_gpu;
}

static bool is_a_choice(const imcl_context *context, const knob *own, int value) {
    const int *choice = choices_of(context, own);
    while (*choice && *choice != value)
        choice++;
    return *choice;
}

// Not the driver's version: any choices are right, and stay about as fast.
static void make_key(const imcl_context *context, char key[KEY_BYTES]) {
    snprintf(key, KEY_BYTES, "\n%s\n%s\n%d\n", context->device.platform, context->device.name,
             (int)imcl_shapes_of(context));
}

static imcl_disk_cache store_in(const char *folder) {
    return (imcl_disk_cache){folder, FOLDER_BYTES, ".tune"};
}

static void read_stored(const imcl_context *context, imcl_choices *choices) {
    char folder[IMCL_PATH_BYTES], key[KEY_BYTES];
    if (!imcl_user_folder(IMCL_FOLDER_TUNING, folder, sizeof folder))
        return;
    size_t bytes = 0;
    make_key(context, key);
    stored_size *stored = imcl_disk_cache_get(store_in(folder), key, &bytes);
    if (!stored)
        return;
    for (size_t i = 0; i < bytes / sizeof *stored; i++) {
        const knob *own = knob_called(stored[i].name);
        if (own && is_a_choice(context, own, stored[i].value))
            choices->values[own - knobs] = stored[i].value;
    }
    imcl_log(context, IMCL_LOG_INFO, "using the block sizes in %s", folder);
    free(stored);
}

static int *values_of(const imcl_context *context) {
    if (!context->choices->are_read && context->params.shapes == IMCL_SHAPES_AUTO)
        read_stored(context, context->choices);
    context->choices->are_read = true;
    return context->choices->values;
}

void imcl_apply_block_sizes(const imcl_context *context, imcl_tuning *tuning) {
    const int *values = values_of(context);
    for (size_t i = 0; i < IMCL_COUNT(knobs); i++)
        if (values[i])
            *field_of(tuning, &knobs[i]) = values[i];
}

static int built_in(const imcl_context *context, const knob *own) {
    imcl_tuning tuning = imcl_built_in_tuning(context);
    return *field_of(&tuning, own);
}

bool imcl_block_size_at(imcl_context *context, size_t index, imcl_block_size *size) {
    if (!context || !size || index >= IMCL_COUNT(knobs))
        return false;
    const knob *own = &knobs[index];
    imcl_context_lock(context);
    const int chosen = values_of(context)[index], usual = built_in(context, own);
    imcl_context_unlock(context, IMCL_OK);
    *size = (imcl_block_size){own->name, own->job, chosen ? chosen : usual, usual, {0}};
    memcpy(size->choices, choices_of(context, own), sizeof size->choices);
    return true;
}

imcl_status imcl_block_size_set(imcl_context *context, const char *name, int value) {
    IMCL_REQUIRE("block size", context);
    IMCL_REQUIRE("block size", name);
    const knob *own = knob_called(name);
    if (!own)
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "block size: none is called \"%s\"", name);
    const bool is_built_in = value == built_in(context, own);
    if (!is_built_in && !is_a_choice(context, own, value))
        return IMCL_FAIL(IMCL_ERROR_ARGUMENT, "block size: %d is not among the choices for %s",
                         value, name);
    imcl_context_lock(context);
    values_of(context)[own - knobs] = is_built_in ? 0 : value;
    return imcl_context_unlock(context, IMCL_OK);
}

static imcl_status save(const imcl_context *context) {
    char folder[IMCL_PATH_BYTES], key[KEY_BYTES];
    if (!imcl_user_folder(IMCL_FOLDER_TUNING, folder, sizeof folder))
        return IMCL_FAIL(IMCL_ERROR_FILE, "block sizes: IMCL_TUNING names no folder for them");
    make_key(context, key);
    stored_size stored[IMCL_COUNT(knobs)] = {{"", 0}};
    for (size_t i = 0; i < IMCL_COUNT(knobs); i++) {
        snprintf(stored[i].name, NAME_BYTES, "%s", knobs[i].name);
        stored[i].value = values_of(context)[i];
    }
    if (!imcl_disk_cache_put(store_in(folder), key, stored, sizeof stored))
        return IMCL_FAIL(IMCL_ERROR_FILE, "block sizes: cannot write to %s: %s", folder,
                         strerror(errno));
    return IMCL_OK;
}

imcl_status imcl_block_sizes_save(imcl_context *context) {
    IMCL_REQUIRE("block sizes", context);
    imcl_context_lock(context);
    return imcl_context_unlock(context, save(context));
}
