#include "workload.h"
#include "common/allocate.h"
#include "common/report.h"

#include <stdlib.h>

bool workload_draw(const selected_case *chosen, const char *mri_path, workload *work) {
    const operation *own = chosen->operation;
    *work = (workload){.operation = own, .spec = chosen->spec, .worn = chosen->worn};
    work->is_on_host = has_word(chosen->spec, "host") || has_word(chosen->spec, "slabs");
    if (own->make_input
            ? !own->make_input(chosen->spec, &chosen->grid, &work->picture)
            : !picture_make(chosen->spec->picture, &chosen->grid, mri_path, &work->picture))
        return false;
    if (own->lay_out)
        own->lay_out(chosen->spec, &work->picture.layout);
    return true;
}

void workload_release(workload *work) {
    workload_close(work);
    volume_release(&work->picture);
}

// The place of the image that a stand-in replaces.
static imcl_image **role_of(workload *work, int index) {
    if (index >= FIRST_OUTPUT)
        return &work->outputs[index - FIRST_OUTPUT];
    return index ? &work->sources[index - 1] : &work->input;
}

static bool is_operand(workload *work, int index) {
    return *role_of(work, index) && (index || !work->sources[0]);
}

static bool create_stand_ins(workload *work) {
    for (int i = 0; i < STAND_INS; i++) {
        const view_kind view =
            i < FIRST_OUTPUT || work->worn.has_outputs ? work->worn.view : VIEW_PACKED;
        const bool has_type = work->worn.has_type && i < 2;
        if (!is_operand(work, i) || !(view || has_type))
            continue;
        imcl_image *packed = *role_of(work, i);
        const imcl_type type = has_type ? work->worn.type : imcl_image_layout(packed)->type;
        if (!succeeded(disguise_image(packed, type, view, &work->stand_ins[i])))
            return false;
    }
    return true;
}

static void swap_stand_ins(workload *work) {
    for (int i = 0; i < STAND_INS; i++) {
        imcl_image *stand_in = work->stand_ins[i];
        if (stand_in) {
            work->stand_ins[i] = *role_of(work, i);
            *role_of(work, i) = stand_in;
        }
    }
}

double workload_bytes(workload *work) {
    double bytes = 0;
    for (int i = 0; i < STAND_INS; i++)
        if (is_operand(work, i))
            bytes += bytes_to_reach(work->stand_ins[i] ? work->stand_ins[i] : *role_of(work, i));
    return bytes;
}

static bool create_images(workload *work, imcl_context *context) {
    const volume *picture = &work->picture;
    const bool has_input =
        work->is_on_host ? succeeded(imcl_image_wrap_host(context, &picture->layout,
                                                          picture->pixels, &work->input))
                         : succeeded(imcl_image_create(context, &picture->layout, &work->input)) &&
                               succeeded(imcl_image_write(work->input, picture->pixels));
    return has_input && succeeded(work->operation->create_images(work)) && create_stand_ins(work);
}

bool workload_open(workload *work, imcl_context *context) {
    if (!has_word(work->spec, "slabs"))
        return create_images(work, context);
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    params.max_memory_bytes = 4 * (uint64_t)imcl_layout_pixels(&work->picture.layout);
    if (imcl_context_device(context)->shares_memory) // shared images take whole pages
        params.max_memory_bytes += 16384;
    imcl_context *small = NULL;
    const bool is_open =
        succeeded(imcl_context_adopt(imcl_context_queue(context), &params, &small)) &&
        create_images(work, small);
    imcl_context_release(small);
    return is_open;
}

static imcl_status touch(imcl_image *image, imcl_access access) {
    void *pixels = NULL;
    const imcl_status status = imcl_image_map(image, access, &pixels);
    return status == IMCL_OK ? imcl_image_unmap(image) : status;
}

static imcl_status run_mapped(workload *work) {
    imcl_status status = touch(work->sources[0] ? work->sources[0] : work->input, IMCL_WRITE);
    if (status == IMCL_OK)
        status = work->operation->run(work);
    return status == IMCL_OK ? touch(work->outputs[0], IMCL_READ) : status;
}

imcl_status workload_run(workload *work) {
    swap_stand_ins(work);
    const imcl_status status =
        has_word(work->spec, "mapped") ? run_mapped(work) : work->operation->run(work);
    swap_stand_ins(work);
    return status;
}

bool workload_call(void *work) {
    return succeeded(workload_run(work));
}

void workload_close(workload *work) {
    for (int i = 0; i < STAND_INS; i++)
        imcl_image_release(work->stand_ins[i]);
    for (int i = 0; i < MAX_OUTPUTS; i++) {
        imcl_image_release(work->outputs[i]);
        imcl_image_release(work->guarded[i]);
        free(work->guarded_bytes[i]);
    }
    for (int i = 0; i < MAX_SOURCES; i++)
        imcl_image_release(work->sources[i]);
    imcl_statistics_release(work->statistics);
    imcl_contours_release(work->contours);
    imcl_outlines_release(work->outlines);
    imcl_lut_release(work->lut);
    imcl_table_release(work->table);
    free(work->table_values);
    free(work->source_pixels);
    imcl_image_release(work->input);
    *work = (workload){.operation = work->operation,
                       .spec = work->spec,
                       .picture = work->picture,
                       .is_on_host = work->is_on_host,
                       .worn = work->worn};
}

static size_t bytes_of(const imcl_image *image) {
    return imcl_layout_bytes(imcl_image_layout(image));
}

bool workload_fetch(workload *work) {
    for (int i = 0; i < MAX_OUTPUTS && work->outputs[i]; i++) {
        uint8_t *before = work->guarded_bytes[i];
        const uint8_t *after = before + GUARD_BYTES + bytes_of(work->outputs[i]);
        imcl_image *stand_in = work->stand_ins[FIRST_OUTPUT + i];
        if (stand_in && !succeeded(imcl_convert(stand_in, work->outputs[i])))
            return false;
        if (!work->is_on_host && !succeeded(imcl_image_read(work->guarded[i], before)))
            return false;
        for (size_t j = 0; j < GUARD_BYTES; j++)
            if (before[j] != GARBAGE || after[j] != GARBAGE)
                return FAIL("memory beside an output was overwritten");
    }
    return true;
}

bool workload_is_right(const workload *work) {
    void *results[MAX_OUTPUTS] = {0};
    for (int i = 0; i < MAX_OUTPUTS && work->outputs[i]; i++)
        results[i] = work->guarded_bytes[i] + GUARD_BYTES;
    return work->operation->is_right(work, results);
}

static void digest_bytes(uint64_t *digest, const void *data, size_t bytes) {
    for (const uint8_t *byte = data; bytes--; byte++)
        *digest = *digest * UINT64_C(0x9E3779B97F4A7C15) + *byte + 1;
}

uint64_t workload_digest(const workload *work) {
    uint64_t digest = work->count;
    for (int i = 0; i < MAX_OUTPUTS && work->outputs[i]; i++)
        digest_bytes(&digest, work->guarded_bytes[i] + GUARD_BYTES, bytes_of(work->outputs[i]));
    if (work->scores.voxels[0])
        digest_bytes(&digest, &work->scores, sizeof work->scores);
    for (size_t i = 0; work->statistics && i < imcl_statistics_count(work->statistics); i++) {
        const imcl_region region = imcl_statistics_at(work->statistics, i);
        digest_bytes(&digest, &region, sizeof region);
    }
    for (size_t i = 0; work->contours && i < imcl_contours_count(work->contours); i++) {
        const imcl_contour contour = imcl_contours_at(work->contours, i);
        digest_bytes(&digest, &contour.label, sizeof contour.label);
        digest_bytes(&digest, contour.points, contour.count * sizeof *contour.points);
    }
    for (size_t i = 0; work->outlines && i < imcl_outlines_count(work->outlines); i++) {
        const imcl_ring ring = imcl_outlines_at(work->outlines, i);
        digest_bytes(&digest, ring.points, ring.count * sizeof *ring.points);
    }
    return digest;
}

static bool digest_image(uint64_t *digest, imcl_image *image) {
    void *pixels = allocate(bytes_of(image));
    const bool is_read = pixels && succeeded(imcl_image_read(image, pixels));
    if (is_read)
        digest_bytes(digest, pixels, bytes_of(image));
    free(pixels);
    return is_read;
}

bool workload_digest_inputs(const workload *work, uint64_t *digest) {
    *digest = 0;
    for (int i = 0; i < MAX_SOURCES && work->sources[i]; i++)
        if (!digest_image(digest, work->sources[i]))
            return false;
    return digest_image(digest, work->input);
}
