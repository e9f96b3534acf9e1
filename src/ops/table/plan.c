#include "ops/table/plan.h"
#include "ops/tuning.h"

enum { DEVICE_SHARE = 8, MOST_SORTED_POINTS = 1 << 28, CACHED_BINS = 3, FEWEST_BINS = 8 };
// Sorting pays once its points outnumber the pieces of this size that memory is read in.
enum { PIECE_BYTES = 32 };

// Cells are made once the lookups since the last change would have paid for them. Faces take their
// place if only those fit the memory or the cache.
static void plan_cells(const imcl_context *context, const imcl_table *table,
                       const imcl_table_copy *copy, int64_t points, int64_t budget,
                       imcl_lookup_plan *plan) {
    const int64_t cache = (int64_t)imcl_tuning_for(context).bin_bytes * CACHED_BINS;
    if (!cache || table->layout.axes == 1 ||
        copy->lookups + (uint64_t)points < (uint64_t)table->nodes / 2)
        return;
    const int64_t most =
        imcl_min(imcl_min(budget, INT64_C(1) << 35), (int64_t)context->device.max_buffer_bytes);
    const int64_t whole = (table->nodes * table->layout.channels * 4) << table->layout.axes;
    const bool has_faces =
        table->layout.axes == 3 && (whole > most || (whole > cache && whole <= 3 * cache));
    if (whole >> has_faces <= most) {
        plan->cell_bytes = (size_t)(whole >> has_faces);
        plan->has_faces = has_faces;
    }
}

static void plan_sorting(const imcl_context *context, const imcl_table *table, int64_t bytes,
                         int64_t points, int64_t budget, imcl_lookup_plan *plan) {
    const imcl_tuning tuning = imcl_tuning_for(context);
    if (!tuning.bin_bytes || bytes / tuning.bin_bytes < FEWEST_BINS || tuning.group <= FEWEST_BINS)
        return;
    while ((bytes / table->nodes) << (plan->bin_bits + 1) <= tuning.bin_bytes ||
           (table->nodes - 1) >> plan->bin_bits >= tuning.group / 2)
        plan->bin_bits++;
    plan->bins = (int)((table->nodes - 1) >> plan->bin_bits) + 1;

    // Local memory holds a tile's points or its values, and a little more.
    const size_t widest = (size_t)imcl_max(table->layout.axes, table->layout.channels);
    const int batch = imcl_halve_to_fit(tuning.sorted_batch,
                                        (size_t)tuning.group * widest * sizeof(cl_float) + 512,
                                        context->device.local_bytes);
    const size_t tile = (size_t)tuning.group * (size_t)batch;
    plan->tile_bytes[IMCL_SORTED] = tile * (size_t)table->layout.axes * sizeof(cl_float);
    plan->tile_bytes[IMCL_RESULTS] = tile * (size_t)table->layout.channels * sizeof(cl_float);
    plan->tile_bytes[IMCL_SLOTS] = tile * sizeof(cl_ushort);
    plan->tile_bytes[IMCL_STARTS] = (size_t)(plan->bins + 1) * sizeof(cl_ushort);
    size_t each = 0;
    for (int i = 0; i < IMCL_SORTING_BUFFERS; i++)
        each += plan->tile_bytes[i];

    const int64_t room = imcl_min(budget, (int64_t)(context->device.max_buffer_bytes / 2));
    const int64_t most = imcl_min(room / (int64_t)each, MOST_SORTED_POINTS / (int64_t)tile);
    const int64_t all = imcl_divide_up(points, (int64_t)tile);
    const int64_t tiles = most ? imcl_divide_up(all, imcl_divide_up(all, most)) : 0;
    if (tiles * (int64_t)tile >= bytes / PIECE_BYTES) {
        plan->tiles = tiles;
        plan->batch = batch;
    }
}

imcl_lookup_plan imcl_plan_lookup(const imcl_context *context, const imcl_table *table,
                                  const imcl_table_copy *copy, int64_t points,
                                  uint64_t extra_bytes) {
    const uint64_t share = context->device.memory_bytes / DEVICE_SHARE;
    const int64_t budget = (int64_t)(extra_bytes < share ? extra_bytes : share);
    imcl_lookup_plan plan = {.batch = imcl_tuning_for(context).lookup_batch};
    plan_cells(context, table, copy, points, budget, &plan);
    const int64_t bytes =
        plan.cell_bytes ? (int64_t)plan.cell_bytes : table->nodes * copy->grid.node_floats * 4;
    plan_sorting(context, table, bytes, points, budget - (int64_t)plan.cell_bytes, &plan);
    return plan;
}
