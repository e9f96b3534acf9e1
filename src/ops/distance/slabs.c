// A pass needs whole lines along its own axis, and nothing else. So each pass can be a sweep, with
// the carry on the host in between. The passes are those of the whole image, and so are the
// results.
#include "ops/distance/slabs.h"
#include "imcl/convert.h"
#include "ops/defines.h"
#include "ops/detach.h"
#include "ops/tuning.h"

enum { DISTANCES, NEAREST, CARRY, SITES }; // a sweep's outputs

typedef struct stage {
    const imcl_distance_job *whole;
    int first_pass, last_pass;
    bool is_inside;
    imcl_image *winners, *earlier_sites; // of the slab at hand
} stage;

static imcl_status follow_winners(const stage *own, const imcl_slab *slab, int pass) {
    imcl_image *sites = slab->parts.outputs[SITES];
    const bool is_last = pass == own->whole->plan.last_pass,
               spares_sites = is_last && own->is_inside;
    if (pass > 0)
        IMCL_TRY(imcl_convert(sites, own->earlier_sites));
    const int64_t voxels = imcl_layout_pixels(&sites->layout);
    imcl_defines defines = {""};
    imcl_define_type(&defines, "NEAREST", sites->layout.type);
    imcl_define_index(&defines, voxels);
    const imcl_kernel kernel = {"#include \"imcl/distance/follow.cl\"", defines.text,
                                "follow_winners"};
    const cl_int4 origin = {
        {(cl_int)slab->origin[0], (cl_int)slab->origin[1], (cl_int)slab->origin[2], 0}};
    const imcl_arg args[] = {imcl_arg_image(own->winners, IMCL_READ),
                             imcl_arg_image(pass > 0 ? own->earlier_sites : NULL, IMCL_READ),
                             imcl_arg_image(is_last ? slab->parts.outputs[NEAREST] : sites,
                                            spares_sites ? IMCL_WRITE : IMCL_DISCARD),
                             imcl_arg_bytes(&origin, sizeof origin),
                             imcl_arg_i32(own->whole->plan.axes[pass]),
                             imcl_arg_i32(spares_sites)};
    return imcl_launch_items(own->whole->context, &kernel, voxels, args, IMCL_COUNT(args));
}

// The passes up to `last`: either `first` alone, or 0 and 1 in one launch.
static imcl_status take_passes(const stage *own, const imcl_slab *slab, int first, int last) {
    imcl_distance_job job = {.context = own->whole->context,
                             .mask = slab->parts.inputs[0],
                             .distances = slab->parts.outputs[DISTANCES],
                             .params = own->whole->params,
                             .plan = imcl_distance_plan_slab(&own->whole->plan, slab->size, first),
                             .carry = slab->parts.outputs[CARRY],
                             .winners = own->winners,
                             .is_inside = own->is_inside};
    const int pass = first == 0 ? last : 2;
    if (first == 0)
        IMCL_TRY(imcl_distance_make_map(&job, 0));
    if (job.params.per_label && pass > 0)
        IMCL_TRY(imcl_distance_make_map(&job, pass));
    if (job.params.per_label && pass == job.plan.last_pass)
        IMCL_TRY(imcl_distance_make_object(&job));
    IMCL_TRY(imcl_distance_launch_pass(&job, pass));
    return slab->parts.outputs[SITES] ? follow_winners(own, slab, last) : IMCL_OK;
}

static imcl_status take_passes_with_sites(stage *own, const imcl_slab *slab) {
    const imcl_image *sites = slab->parts.outputs[SITES];
    IMCL_TRY(imcl_borrow_like(sites, IMCL_I32, 1, &own->winners));
    IMCL_TRY(
        imcl_borrow_like(sites, sites->layout.type, sites->layout.channels, &own->earlier_sites));
    for (int pass = own->first_pass; pass <= own->last_pass; pass++)
        IMCL_TRY(take_passes(own, slab, pass, pass));
    return IMCL_OK;
}

static imcl_status take_slab(void *data, const imcl_slab *slab) {
    stage own = *(const stage *)data;
    if (!slab->parts.outputs[SITES])
        return take_passes(&own, slab, own.first_pass, own.last_pass);
    const imcl_status status = take_passes_with_sites(&own, slab);
    imcl_image_release(own.winners);
    imcl_image_release(own.earlier_sites);
    return status;
}

static imcl_status plan_sweep(stage *own, const imcl_operands *images, imcl_sweep *sweep) {
    *sweep = (imcl_sweep){*images, .step = take_slab, own};
    for (int pass = own->first_pass; pass <= own->last_pass; pass++)
        sweep->before[own->whole->plan.axes[pass]] = IMCL_WHOLE_LINES;
    return imcl_sweep_plan(sweep);
}

// The first two passes of three share a sweep if a plane fits.
static imcl_status run(const imcl_distance_job *whole, const imcl_operands *images,
                       bool is_inside) {
    stage own = {whole, 0, whole->plan.last_pass == 2, is_inside, NULL, NULL};
    for (; own.first_pass <= whole->plan.last_pass; own.first_pass = ++own.last_pass) {
        imcl_sweep sweep;
        imcl_status status = plan_sweep(&own, images, &sweep);
        if (status == IMCL_ERROR_MEMORY && own.last_pass > own.first_pass) {
            own.last_pass = own.first_pass;
            status = plan_sweep(&own, images, &sweep);
        }
        IMCL_TRY(status);
        IMCL_TRY(imcl_sweep_run(&sweep));
    }
    return IMCL_OK;
}

imcl_status imcl_distance_in_slabs(void *job, const imcl_operands *images) {
    const imcl_distance_job *whole = job;
    imcl_operands all = *images;
    imcl_image *nearest = all.outputs[SITES] = all.outputs[NEAREST];
    all.outputs[CARRY] = all.outputs[DISTANCES];
    if (!imcl_distance_carries_in_output(whole))
        IMCL_TRY(imcl_slabs_borrow(imcl_first_operand(images), whole->plan.cost, 1,
                                   &all.outputs[CARRY]));
    IMCL_TRY(run(whole, &all, false));
    if (!whole->params.is_signed || whole->params.per_label)
        return IMCL_OK;
    if (nearest)
        IMCL_TRY(imcl_slabs_borrow(nearest, nearest->layout.type, nearest->layout.channels,
                                   &all.outputs[SITES]));
    return run(whole, &all, true);
}
