#ifndef IMCL_OPS_DISTANCE_PASSES_H
#define IMCL_OPS_DISTANCE_PASSES_H

#include "imcl/distance.h"
#include "ops/distance/plan.h"

// See cl/distance/sites.cl.
typedef struct imcl_site_map {
    int axes[3]; // of the image; its rows run along the first
    cl_mem bitmap, before, after;
} imcl_site_map;

typedef struct imcl_distance_job {
    imcl_context *context;
    imcl_image *mask, *distances, *nearest;
    imcl_distance_params params;
    imcl_distance_plan plan;
    bool cuts; // `distances` is then a mask: see cl/distance/store.cl
    struct {
        cl_float reach;
        cl_uint erodes;
    } cut; // ball_cut there

    imcl_site_map maps[3];       // along each pass; but the first, only per label
    cl_mem object;               // per label, the non-zero voxels along the last pass
    imcl_image *carry, *winners; // from one pass to the next: costs, and their sites along the pass
    bool is_inside;              // the second run of a signed transform
} imcl_distance_job;

static inline imcl_type imcl_distance_type(const imcl_distance_job *job) {
    return job->distances && !job->cuts ? job->distances->layout.type : IMCL_F32;
}

// Whether the distances' image can hold the carry too.
bool imcl_distance_carries_in_output(const imcl_distance_job *job);

// Makes the bitmap of this run's sites, or per label of the rims, whose rows run along a pass.
imcl_status imcl_distance_make_map(imcl_distance_job *job, int pass);
// Per label, makes the bitmap that the last pass needs.
imcl_status imcl_distance_make_object(imcl_distance_job *job);
imcl_status imcl_distance_link(const imcl_distance_job *job, const imcl_site_map *map);
// Takes the lower envelopes of pass 1 or 2. Pass 1 includes pass 0, which can also run alone.
imcl_status imcl_distance_launch_pass(const imcl_distance_job *job, int pass);

#endif
