// The number of labels is not known beforehand. A first table suits most images; if it fills up,
// it has counted the labels roughly, and the next is large enough.
#include "ops/regions/table.h"
#include "ops/check.h"
#include "ops/scan.h"
#include "ops/sort.h"
#include "ops/tuning.h"
#include "ops/words.h"

#include <math.h>

enum {
    REGISTERS = 64,
    MIN_CAPACITY = 256,
    MAX_FIRST_CAPACITY = 1 << 16,
    MAX_CAPACITY = 1 << 30,
    VOXELS_PER_SLOT = 64,
    GROUPS_PER_UNIT = 4,
};

// census in cl/regions/table.cl.
typedef struct census {
    cl_uint count, is_full, stray_bits[2], registers[REGISTERS];
} census;

imcl_status imcl_check_labels(const char *operation, const imcl_image *labels) {
    IMCL_TRY(imcl_check_input(operation, "input", labels));
    IMCL_TRY(imcl_check_integer(operation, "input", labels));
    if (imcl_layout_pixels(&labels->layout) > INT64_C(1) << 35 ||
        imcl_layout_longest(&labels->layout) > INT64_C(4000000000))
        return IMCL_FAIL(IMCL_ERROR_LIMIT,
                         "%s: input is %s; the limits are 2^35 voxels, and 4e9 along an axis",
                         operation, imcl_layout_size_text(&labels->layout).text);
    return IMCL_OK;
}

static size_t slot_bytes(const imcl_fields *fields) {
    const int key_words = imcl_key_words(fields), claim_words = key_words == 1 ? 0 : 3;
    return (size_t)(key_words + claim_words + fields->row_words) * sizeof(cl_uint);
}

static void plan_patches(const imcl_layout *labels, imcl_region_table *table) {
    const imcl_tuning tuning = imcl_tuning_for(table->context);
    const int *axes = table->fields.axes;
    const bool is_flat = labels->size[axes[1]] < tuning.quads && labels->size[axes[0]] > 4;
    const int64_t blocks[] = {imcl_divide_up(labels->size[axes[0]], is_flat ? 4 * tuning.quads : 4),
                              imcl_divide_up(labels->size[axes[1]], is_flat ? 1 : tuning.quads),
                              labels->size[axes[2]]};
    int patch[3];
    const int64_t fair_share = blocks[0] * blocks[1] * blocks[2] /
                               ((int64_t)GROUPS_PER_UNIT * table->context->device.compute_units);
    const int patch_blocks =
        imcl_power_of_two(imcl_max(fair_share, tuning.group), tuning.patch_blocks);
    // Long rows read well, and short sides meet few labels.
    table->patches = imcl_shape_tile(blocks, (int[]){1, tuning.quads, 1}, patch_blocks, patch);
    table->patch_bits = (uint32_t)ilogb(patch_blocks);
    for (int axis = 2; axis >= 0; axis--)
        table->patch_bits = table->patch_bits << 8 | (uint32_t)ilogb(patch[axis]);
    const size_t cache_bytes =
        (size_t)imcl_min(tuning.cache_bytes, (int64_t)table->context->device.local_bytes);
    const int cache_slots = imcl_halve_to_fit(
        tuning.cache_slots, slot_bytes(&table->fields) + sizeof(cl_uint), cache_bytes);

    imcl_defines *defines = &table->defines;
    *defines = (imcl_defines){""};
    imcl_define_fields(defines, &table->fields);
    imcl_define_type(defines, "LABEL", labels->type);
    imcl_define(defines, "GROUP", tuning.tile_group);
    imcl_define(defines, "QUADS", tuning.quads);
    imcl_define(defines, "IS_FLAT", is_flat);
    imcl_define(defines, "PATCH", tuning.tile_group > 1 ? (int)table->patch_bits : 0);
    imcl_define(defines, "CACHE_SLOTS", cache_slots);
}

static imcl_status accumulate(imcl_image *labels, imcl_image *values, cl_mem tally,
                              imcl_region_table *table) {
    imcl_context *context = table->context;
    const int group = imcl_tuning_for(context).tile_group;
    plan_patches(&labels->layout, table);
    const imcl_arg args[] = {imcl_arg_image(labels, IMCL_READ), imcl_arg_image(values, IMCL_READ),
                             imcl_arg_u32(table->patch_bits),   imcl_arg_buffer(table->words),
                             imcl_arg_u32(table->capacity),     imcl_arg_buffer(tally)};
    imcl_kernel kernel = {"#include \"imcl/regions/accumulate.cl\"", table->defines.text,
                          "clear_table"};
    const size_t vectors = table->capacity * slot_bytes(&table->fields) / sizeof(cl_uint4);
    IMCL_TRY(imcl_launch_items(context, &kernel, (int64_t)vectors, args + 3, 3));
    kernel.name = "accumulate_regions";
    IMCL_TRY(imcl_launch_groups(context, &kernel, table->patches, group, args, 6));
    kernel.name = "refine_ranges";
    if (table->fields.words[IMCL_FIELD_RANGE] > 2)
        IMCL_TRY(imcl_launch_groups(context, &kernel, table->patches, group, args, 5));
    return IMCL_OK;
}

static imcl_status try_capacity(imcl_image *labels, imcl_image *values, imcl_region_table *table,
                                census *found) {
    imcl_context *context = table->context;
    cl_mem tally = NULL;
    IMCL_TRY(imcl_scratch(context, table->capacity * slot_bytes(&table->fields), &table->words));
    IMCL_TRY(imcl_scratch(context, table->capacity * sizeof(cl_uint), &table->order));
    IMCL_TRY(imcl_scratch(context, sizeof *found, &tally));
    IMCL_RETRY(context, accumulate(labels, values, tally, table));
    IMCL_TRY(imcl_list(context, table->words, imcl_type_bits(table->fields.key), table->capacity,
                       table->order, tally));
    return imcl_fetch_words(context, tally, sizeof *found / sizeof(cl_uint), found);
}

static uint32_t first_capacity(const imcl_layout *labels) {
    const int64_t slots = imcl_layout_pixels(labels) / VOXELS_PER_SLOT;
    const int most = imcl_type_size(labels->type) == 1 ? 2 * MIN_CAPACITY : MAX_FIRST_CAPACITY;
    return (uint32_t)imcl_power_of_two(imcl_max(slots, MIN_CAPACITY), most);
}

static uint64_t stray_bits(const census *found) {
    return found->stray_bits[0] | (uint64_t)found->stray_bits[1] << 32;
}

// Room for every number if the gaps are small; else a table that will be at most half full.
static uint32_t next_capacity(uint32_t capacity, const census *found) {
    double harmonic_sum = 0;
    for (int i = 0; i < REGISTERS; i++)
        harmonic_sum += ldexp(1, -(int)found->registers[i]);
    const double labels = found->count + 0.709 * REGISTERS * REGISTERS / harmonic_sum;
    const double numbers = (double)(stray_bits(found) | (capacity - 1)) + 1;
    const double slots = fmax(numbers < 4 * labels ? numbers : 2 * labels, 2.0 * capacity);
    return (uint32_t)imcl_power_of_two((int64_t)fmin(slots, MAX_CAPACITY), MAX_CAPACITY);
}

imcl_status imcl_region_table_fill(const char *operation, imcl_image *labels, imcl_image *values,
                                   unsigned measures, imcl_region_table *table) {
    *table = (imcl_region_table){
        .context = imcl_image_context(labels),
        .fields = imcl_fields_for(&labels->layout, values ? &values->layout : NULL, measures),
        .capacity = first_capacity(&labels->layout)};
    if (!table->fields.words[IMCL_FIELD_RANGE] && !table->fields.words[IMCL_FIELD_SUM])
        values = NULL;
    census found;
    IMCL_TRY(try_capacity(labels, values, table, &found));
    while (found.is_full) {
        if (table->capacity == MAX_CAPACITY)
            return IMCL_FAIL(IMCL_ERROR_LIMIT, "%s: input has more than 2^29 labels", operation);
        table->capacity = next_capacity(table->capacity, &found);
        IMCL_TRY(try_capacity(labels, values, table, &found));
    }
    const bool only_prepares = table->context->prepare_depth;
    table->count = only_prepares ? 1 : found.count;
    if (!stray_bits(&found) && !only_prepares)
        return IMCL_OK;
    return imcl_sort(table->context, table->words, table->fields.key, stray_bits(&found) | 1,
                     table->count, &table->order);
}
