#include "ops/flood/flood.h"
#include "ops/rank.h"
#include "ops/words.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { LOCAL_RESERVE = 128, TILES_PER_LAUNCH = 1 << 16, VECTOR = 8, LONGEST_WIDE_ROW = 64 };
enum { COUNTS = 3 }; // as in cl/flood/relax.cl
enum { FEW_TILES_PER_UNIT = 64, ROUNDS_PER_LOOK = 4 };

static const char source[] = "#include \"imcl/flood/relax.cl\"\n#include \"imcl/flood/sources.cl\"";

typedef struct tiling {
    cl_uint4 sizes;
    int64_t tiles;
    int group;
    imcl_defines defines;
} tiling;

imcl_status imcl_flood_check(const char *operation, const imcl_flood *flood) {
    IMCL_TRY(imcl_check_mask_input(operation, flood->relief, 32));
    IMCL_TRY(imcl_check_narrow(operation, flood->relief));
    if (!flood->mask)
        return IMCL_OK;
    IMCL_TRY(imcl_check_beside(operation, "mask", flood->mask, flood->relief, IMCL_READ));
    return imcl_check_channels(operation, "mask", flood->mask, 1);
}

static size_t local_bytes(const int tile[3]) {
    size_t slots = 1;
    for (int axis = 0; axis < 3; axis++)
        slots *= (size_t)(tile[axis] > 1 ? tile[axis] + 2 : 1);
    return 2 * slots * sizeof(cl_uint) + LOCAL_RESERVE;
}

static bool are_few(const imcl_context *context, int64_t tiles) {
    return tiles <= (int64_t)FEW_TILES_PER_UNIT * context->device.compute_units;
}

static tiling make_tiling(const imcl_flood *flood) {
    imcl_context *context = imcl_image_context(flood->relief);
    const imcl_tuning tuning = imcl_tuning_for(context);
    const int64_t *size = flood->relief->layout.size;
    tiling made = {.sizes = {{(cl_uint)size[0], (cl_uint)size[1], (cl_uint)size[2], 0}}};
    // Where tiles are few, a round lasts as long as the sweeps of one.
    const bool halves =
        tuning.tile_group > 1 &&
        are_few(context, imcl_layout_pixels(&flood->relief->layout) / (tuning.flood_cells / 2));
    int tile[3], cells = 2 * tuning.flood_cells >> halves;
    do
        made.tiles = imcl_shape_tile(size, (const int[]){1, 1, 1}, cells /= 2, tile);
    while (cells > 8 && local_bytes(tile) > context->device.local_bytes);
    made.group = (int)imcl_min(tuning.tile_group, cells);
    imcl_define(&made.defines, "GROUP", made.group);
    // A sweep in vectors takes a value only one cell along a row, so the rows must be short.
    const bool is_wide = made.group == 1 && tuning.simd >= VECTOR && tile[0] >= VECTOR &&
                         tile[0] <= LONGEST_WIDE_ROW;
    imcl_define(&made.defines, "SIMD", is_wide ? VECTOR : 1);
    imcl_define(&made.defines, "REACH", flood->reach);
    imcl_define(&made.defines, "TILE_X", tile[0]);
    imcl_define(&made.defines, "TILE_Y", tile[1]);
    imcl_define(&made.defines, "TILE_Z", tile[2]);
    return made;
}

// As `raised` in cl/flood/start.cl takes it.
static uint32_t depth_bits(const imcl_flood *flood) {
    if (flood->relief->layout.type != IMCL_F32)
        return (uint32_t)fmin(flood->depth, UINT32_MAX);
    const float depth = (float)fmin(fabs(flood->depth), FLT_MAX);
    uint32_t bits = 0;
    memcpy(&bits, &depth, sizeof bits);
    return bits;
}

static imcl_status start(const imcl_flood *flood) {
    imcl_defines defines = imcl_block_defines(flood->relief, IMCL_U32);
    imcl_define_ranks(&defines, flood->relief->layout.type);
    imcl_define(&defines, "HAS_MASK", flood->mask != NULL);
    imcl_define_mask(&defines, flood->mask ? flood->mask->layout.type : IMCL_U8);
    imcl_define(&defines, "HAS_SEEDS", flood->seeds != NULL);
    imcl_define_type(&defines, "SEED",
                     imcl_type_bits(flood->seeds ? flood->seeds->layout.type : IMCL_U8));
    const imcl_kernel kernel = {"#include \"imcl/flood/start.cl\"", defines.text, "start_flood"};
    const imcl_arg args[] = {imcl_arg_image(flood->relief, IMCL_READ),
                             imcl_arg_image(flood->mask, IMCL_READ),
                             imcl_arg_image(flood->seeds, IMCL_READ),
                             imcl_arg_u32(flood->descends ? UINT32_MAX : 0),
                             imcl_arg_u32(depth_bits(flood)),
                             imcl_arg_image(flood->heights, IMCL_DISCARD),
                             imcl_arg_image(flood->levels, IMCL_DISCARD),
                             imcl_arg_image(flood->steps, IMCL_DISCARD)};
    return imcl_launch_items(imcl_image_context(flood->relief), &kernel,
                             imcl_count_blocks(flood->relief), args, IMCL_COUNT(args));
}

// A wait costs more than a round over few tiles, so then the host only looks now and again. Most
// searches for maxima end after two rounds.
static bool should_look(const imcl_context *context, const tiling *shape, uint32_t rounds_done) {
    return !are_few(context, shape->tiles) || rounds_done % ROUNDS_PER_LOOK == 2;
}

// Runs rounds of a kernel of cl/flood/relax.cl until no tile is awake.
static imcl_status relax(const imcl_flood *flood, const char *name, imcl_image *fixed,
                         imcl_image *moving) {
    imcl_context *context = imcl_image_context(flood->relief);
    const tiling shape = make_tiling(flood);
    const size_t bytes = (size_t)shape.tiles * sizeof(cl_uint);
    cl_mem lists[2] = {NULL}, stamps = NULL, counts = NULL;
    IMCL_TRY(imcl_scratch(context, bytes, &lists[0]));
    IMCL_TRY(imcl_scratch(context, bytes, &lists[1]));
    IMCL_TRY(imcl_scratch(context, bytes, &stamps));
    IMCL_TRY(imcl_scratch(context, COUNTS * sizeof(cl_uint), &counts));
    imcl_kernel kernel = {source, shape.defines.text, "calm_tiles"};
    const imcl_arg calm_args[] = {imcl_arg_u32((uint32_t)shape.tiles), imcl_arg_buffer(stamps),
                                  imcl_arg_buffer(counts)};
    IMCL_TRY(imcl_launch_items(context, &kernel, shape.tiles, calm_args, IMCL_COUNT(calm_args)));

    kernel.name = name;
    for (uint32_t round = 0, awake = (uint32_t)shape.tiles; awake; round++) {
        for (uint32_t first = 0; first < awake; first += TILES_PER_LAUNCH) {
            const imcl_arg args[] = {imcl_arg_bytes(&shape.sizes, sizeof shape.sizes),
                                     imcl_arg_image_buffer(fixed, IMCL_READ),
                                     imcl_arg_image_buffer(moving, IMCL_WRITE),
                                     imcl_arg_u32(flood->seeds != NULL),
                                     imcl_arg_u32(round),
                                     imcl_arg_u32(first),
                                     imcl_arg_buffer(lists[round % 2]),
                                     imcl_arg_buffer(lists[1 - round % 2]),
                                     imcl_arg_buffer(stamps),
                                     imcl_arg_buffer(counts)};
            IMCL_TRY(imcl_launch_groups(context, &kernel, imcl_min(awake - first, TILES_PER_LAUNCH),
                                        shape.group, args, IMCL_COUNT(args)));
        }
        cl_uint found[COUNTS];
        awake = (uint32_t)shape.tiles;
        if (should_look(context, &shape, round + 1)) {
            IMCL_TRY(imcl_fetch_words(context, counts, COUNTS, found));
            awake = found[(round + 1) % COUNTS];
        }
    }
    return IMCL_OK;
}

imcl_status imcl_flood_run(imcl_flood *flood) {
    imcl_context *context = imcl_image_context(flood->relief);
    if (flood->seeds || depth_bits(flood))
        IMCL_TRY(imcl_borrow_like(flood->relief, IMCL_U32, 1, &flood->heights));
    IMCL_TRY(imcl_borrow_like(flood->relief, IMCL_U32, 1, &flood->levels));
    IMCL_TRY(imcl_borrow_like(flood->relief, IMCL_U32, 1, &flood->steps));
    IMCL_TRY(start(flood));
    if (flood->heights)
        IMCL_RETRY(context, relax(flood, "relax_levels", flood->heights, flood->levels));
    IMCL_RETRY(context, relax(flood, "relax_steps", flood->levels, flood->steps));
    return IMCL_OK;
}

imcl_status imcl_flood_find_sources(const imcl_flood *flood) {
    const tiling shape = make_tiling(flood);
    const imcl_kernel kernel = {source, shape.defines.text, "find_sources"};
    const imcl_arg args[] = {imcl_arg_bytes(&shape.sizes, sizeof shape.sizes),
                             imcl_arg_image_buffer(flood->levels, IMCL_READ),
                             imcl_arg_image_buffer(flood->steps, IMCL_READ),
                             imcl_arg_image_buffer(flood->heights, IMCL_DISCARD)};
    return imcl_launch_items(imcl_image_context(flood->relief), &kernel,
                             imcl_layout_pixels(&flood->relief->layout), args, IMCL_COUNT(args));
}

imcl_status imcl_flood_end(const imcl_flood *flood, imcl_status status) {
    imcl_image_release(flood->heights);
    imcl_image_release(flood->levels);
    imcl_image_release(flood->steps);
    return imcl_call_end(imcl_image_context(flood->relief), status);
}
