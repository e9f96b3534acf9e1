// The defines and arguments of the distance transform's kernels.
#include "ops/distance/passes.h"
#include "imcl/kernel.h"
#include "ops/defines.h"
#include "ops/pack.h"
#include "ops/tuning.h"

#include <string.h>

static cl_int4 size_of(const imcl_distance_job *job, const int axes[3]) {
    const int64_t *size = job->mask->layout.size;
    return (cl_int4){{(cl_int)size[axes[0]], (cl_int)size[axes[1]], (cl_int)size[axes[2]], 0}};
}

static imcl_status launch_links(const imcl_distance_job *job, const imcl_site_map *map) {
    const cl_int4 sizes = size_of(job, map->axes);
    const imcl_distance_linking linking = imcl_distance_make_linking(job->context, sizes.s[0]);
    const int64_t rows = (int64_t)sizes.s[1] * sizes.s[2];
    cl_mem piece_ends = NULL;
    if (linking.pieces > 1)
        IMCL_TRY(imcl_scratch(job->context, (size_t)(rows * linking.pieces) * sizeof(cl_int2),
                              &piece_ends));

    imcl_defines defines = {""};
    imcl_define(&defines, "ROWS", linking.rows);
    imcl_define(&defines, "TEAM", linking.team);
    const imcl_kernel kernel = {"#include \"imcl/distance/link.cl\"", defines.text,
                                "distance_link"};
    const int64_t groups = imcl_divide_up(rows, linking.rows) * linking.pieces;
    const imcl_grid grid = {{(size_t)(groups * linking.rows), (size_t)linking.team},
                            {(size_t)linking.rows, (size_t)linking.team}};
    const int launches = linking.pieces > 1 ? 2 : 1;
    for (int launch = 0; launch < launches; launch++) {
        const imcl_arg args[] = {
            imcl_arg_buffer(map->bitmap),         imcl_arg_buffer(map->before),
            imcl_arg_buffer(map->after),          imcl_arg_buffer(piece_ends),
            imcl_arg_bytes(&sizes, sizeof sizes), imcl_arg_i32(linking.pieces),
            imcl_arg_i32(launch < launches - 1),  imcl_arg_i32(job->is_inside && launch == 0),
        };
        IMCL_TRY(imcl_launch(job->context, &kernel, &grid, args, IMCL_COUNT(args)));
    }
    return IMCL_OK;
}

// A last pass that gives the nearest sites reads the winners instead.
static bool gives_winners(const imcl_distance_job *job, int pass) {
    return job->winners && !(job->nearest && pass == job->plan.last_pass);
}

static imcl_defines pass_defines(const imcl_distance_job *job, const imcl_distance_tiling *tiling,
                                 int pass) {
    const imcl_distance_plan *plan = &job->plan;
    // No cost is denormal, and saying so shortens the square root.
    imcl_defines defines = {"-cl-denorms-are-zero"};
    imcl_define_axes(&defines, plan->axes);
    imcl_define(&defines, "ALONG", pass);
    imcl_define(&defines, "ACROSS", tiling->across);

    imcl_define(&defines, "GROUP", tiling->group);
    imcl_define(&defines, "LINES", tiling->lines);
    imcl_define(&defines, "SEGMENT", tiling->segment);
    imcl_define(&defines, "SIMD", tiling->simd);
    imcl_define(&defines, "PITCH", tiling->pitch);
    imcl_define(&defines, "GAP", tiling->gap);
    imcl_define(&defines, "RADIX_BITS", tiling->radix_bits);
    imcl_define(&defines, "FIRST_ANCHORS", tiling->first_anchors);
    imcl_define(&defines, "SPARE_ROWS", tiling->spare_rows);
    imcl_define(&defines, "IS_LOCAL", tiling->is_local);
    imcl_define(&defines, "HOLDS_STEPS", tiling->holds_steps);

    imcl_define_type(&defines, "COST", plan->cost);
    imcl_define_type(&defines, "COST_BITS", imcl_type_bits(plan->cost));
    imcl_define(&defines, "IS_WEIGHTED", plan->cost != imcl_type_bits(plan->cost));
    imcl_define_type(&defines, "CARRY",
                     imcl_type_bits(job->carry ? job->carry->layout.type : plan->cost));

    imcl_define(&defines, "IS_LAST", pass == plan->last_pass);
    imcl_define(&defines, "IS_INSIDE", job->is_inside);
    imcl_define(&defines, "IS_SQUARED", pass == plan->last_pass && job->params.squared);
    imcl_define(&defines, "CUTS", pass == plan->last_pass && job->cuts);
    imcl_define(&defines, "PER_LABEL", job->params.per_label);
    imcl_define(&defines, "SIGNS_LABELS",
                pass == plan->last_pass && job->params.per_label && job->params.is_signed);
    imcl_define(&defines, "HAS_DISTANCES", job->distances != NULL);
    imcl_define_type(&defines, "DISTANCE", imcl_distance_type(job));
    imcl_define(&defines, "GIVES_WINNERS", gives_winners(job, pass));
    imcl_define(&defines, "NEAREST_AXES", job->nearest ? job->nearest->layout.channels : 0);
    imcl_define_type(&defines, "NEAREST", job->nearest ? job->nearest->layout.type : IMCL_I32);
    return defines;
}

static imcl_arg number_of_type(imcl_type type, double value) {
    switch (type) {
    case IMCL_F32:
        return imcl_arg_f32((float)value);
    case IMCL_F64:
        return imcl_arg_f64(value);
    case IMCL_U32:
        return imcl_arg_u32((uint32_t)value);
    default:
        return imcl_arg_i64((int64_t)value);
    }
}

enum { SHARED_ARGS = 12 };

// OUTPUTS in cl/distance/store.cl, and the weight along x.
static void list_shared_args(const imcl_distance_job *job, int pass, const cl_int4 *sizes,
                             imcl_arg args[SHARED_ARGS]) {
    const imcl_distance_plan *plan = &job->plan;
    const bool is_last = pass == plan->last_pass;
    const imcl_access fills = job->is_inside ? IMCL_WRITE : IMCL_DISCARD;
    const imcl_arg listed[SHARED_ARGS] = {
        imcl_arg_image(job->carry, pass < 2  ? fills
                                   : is_last ? IMCL_READ
                                             : IMCL_WRITE),
        imcl_arg_image(job->winners, gives_winners(job, pass) ? IMCL_DISCARD : IMCL_READ),
        imcl_arg_image(is_last ? job->distances : NULL, fills),
        imcl_arg_image(is_last ? job->nearest : NULL, fills),
        imcl_arg_buffer(job->maps[0].bitmap),
        imcl_arg_buffer(job->maps[0].before),
        imcl_arg_buffer(job->maps[0].after),
        imcl_arg_buffer(job->object),
        imcl_arg_bytes(sizes, sizeof *sizes),
        number_of_type(imcl_distance_type(job),
                       plan->unit * (job->params.squared ? plan->unit : 1)),
        imcl_arg_bytes(&job->cut, sizeof job->cut),
        number_of_type(plan->cost, plan->weight[0])};
    memcpy(args, listed, sizeof listed);
}

static imcl_status launch_tiles(const imcl_distance_job *job, const imcl_distance_tiling *tiling,
                                int pass, imcl_arg memory, int64_t first_tile) {
    const imcl_defines defines = pass_defines(job, tiling, pass);
    const imcl_kernel kernel = {"#include \"imcl/distance/pass.cl\"", defines.text,
                                pass == 1 ? "distance_pass_y" : "distance_pass_z"};
    const int64_t tiles = imcl_min(tiling->tiles_per_launch, tiling->tiles - first_tile);
    const cl_int4 sizes = size_of(job, job->plan.axes);
    imcl_arg args[] = {[SHARED_ARGS] = number_of_type(job->plan.cost, job->plan.weight[pass]),
                       memory,
                       imcl_arg_u32(tiling->tile_chunks),
                       imcl_arg_u32((uint32_t)first_tile),
                       imcl_arg_buffer(job->maps[pass].bitmap),
                       imcl_arg_buffer(job->maps[pass].before),
                       imcl_arg_buffer(job->maps[pass].after)};
    list_shared_args(job, pass, &sizes, args);
    return imcl_launch_groups(job->context, &kernel, tiles, tiling->group, args, IMCL_COUNT(args));
}

static imcl_status launch_envelopes(const imcl_distance_job *job, int pass) {
    const imcl_distance_tiling tiling =
        imcl_distance_make_tiling(job->context, &job->plan, pass, job->nearest || job->winners);
    cl_mem tiles = NULL;
    if (!tiling.is_local)
        IMCL_TRY(imcl_scratch(job->context, tiling.tile_bytes * (size_t)tiling.tiles_per_launch,
                              &tiles));
    const imcl_arg memory = tiles ? imcl_arg_buffer(tiles) : imcl_arg_local(tiling.tile_bytes);
    for (int64_t first = 0; first < tiling.tiles; first += tiling.tiles_per_launch)
        IMCL_TRY(launch_tiles(job, &tiling, pass, memory, first));
    return IMCL_OK;
}

static imcl_status launch_rows(const imcl_distance_job *job) {
    enum { SEGMENT = 16 };
    const int simd = imcl_tuning_for(job->context).simd;
    const imcl_distance_tiling untiled = {1, 1, 1, SEGMENT, simd, 1, .radix_bits = 1};
    const imcl_defines defines = pass_defines(job, &untiled, 0);
    const imcl_kernel kernel = {"#include \"imcl/distance/rows.cl\"", defines.text,
                                "distance_rows"};
    const cl_int4 sizes = size_of(job, job->plan.axes);
    imcl_arg args[SHARED_ARGS];
    list_shared_args(job, 0, &sizes, args);
    return imcl_launch_items(job->context, &kernel,
                             imcl_divide_up(sizes.s[0], SEGMENT) * sizes.s[1] * sizes.s[2], args,
                             IMCL_COUNT(args));
}

bool imcl_distance_carries_in_output(const imcl_distance_job *job) {
    const imcl_image *output = job->distances;
    return output && imcl_type_size(output->layout.type) >= imcl_type_size(job->plan.cost) &&
           !(output->storage->flags & CL_MEM_WRITE_ONLY);
}

static imcl_status borrow_bitmap(const imcl_distance_job *job, const imcl_site_map *map,
                                 cl_mem *words) {
    const size_t count = (size_t)imcl_bitmap_words(&job->mask->layout, map->axes);
    return imcl_scratch(job->context, count * sizeof(cl_uint), words);
}

imcl_status imcl_distance_make_map(imcl_distance_job *job, int pass) {
    const int *axes = job->plan.axes;
    imcl_site_map *map = &job->maps[pass];
    *map = (imcl_site_map){.axes = {axes[pass], axes[pass == 0], axes[pass == 2 ? 1 : 2]}};
    IMCL_TRY(borrow_bitmap(job, map, &map->bitmap));
    IMCL_TRY(borrow_bitmap(job, map, &map->before));
    IMCL_TRY(borrow_bitmap(job, map, &map->after));
    // A signed transform starts outside, where the object's voxels are the sites. Linking turns
    // them over for the run inside.
    const imcl_packing sites =
        job->params.invert == job->params.is_signed ? IMCL_PACK_ZEROS : IMCL_PACK_NON_ZEROS;
    IMCL_TRY(imcl_pack(job->mask, map->axes, job->params.per_label ? IMCL_PACK_RIMS : sites,
                       map->bitmap));
    return imcl_distance_link(job, map);
}

imcl_status imcl_distance_make_object(imcl_distance_job *job) {
    const imcl_site_map *last = &job->maps[job->plan.last_pass];
    IMCL_TRY(borrow_bitmap(job, last, &job->object));
    return imcl_pack(job->mask, last->axes, IMCL_PACK_NON_ZEROS, job->object);
}

imcl_status imcl_distance_link(const imcl_distance_job *job, const imcl_site_map *map) {
    IMCL_RETRY(job->context, launch_links(job, map));
    return IMCL_OK;
}

imcl_status imcl_distance_launch_pass(const imcl_distance_job *job, int pass) {
    IMCL_RETRY(job->context, pass == 0 ? launch_rows(job) : launch_envelopes(job, pass));
    return IMCL_OK;
}
