#include "case.h"
#include "common/allocate.h"
#include "common/report.h"
#include "reference/convert.h"

#include <math.h>
#include <stdlib.h>

imcl_type type_in(const bench_case *spec, imcl_type usual) {
    for (imcl_type type = IMCL_U8; type <= IMCL_F64; type++)
        if (has_word(spec, imcl_type_name(type)))
            return type;
    return usual;
}

imcl_status add_output(workload *work, const imcl_layout *layout) {
    const int index = work->outputs[0] != NULL;
    const size_t total = GUARD_BYTES + imcl_layout_bytes(layout) + GUARD_BYTES;
    const imcl_layout line = imcl_layout_1d(IMCL_U8, (int64_t)total);
    imcl_context *context = imcl_image_context(work->input);
    imcl_image **whole = &work->guarded[index];
    uint8_t *bytes = work->guarded_bytes[index] = allocate(total);
    if (!bytes)
        return IMCL_ERROR_MEMORY;
    memset(bytes, GARBAGE, total);
    imcl_status status = work->is_on_host ? imcl_image_wrap_host(context, &line, bytes, whole)
                                          : imcl_image_create(context, &line, whole);
    if (status == IMCL_OK && !work->is_on_host)
        status = imcl_image_write(*whole, bytes);
    return status == IMCL_OK ? imcl_image_view(*whole, layout, GUARD_BYTES, &work->outputs[index])
                             : status;
}

imcl_status add_output_of(workload *work, imcl_type type) {
    const imcl_layout layout = imcl_layout_like(&work->picture.layout, type, 1);
    return add_output(work, &layout);
}

bool is_near(imcl_type type, const void *pixels, int64_t index, double wanted, double tolerance) {
    if (type == IMCL_F32)
        return fabs(((const float *)pixels)[index] - wanted) <= tolerance;
    tolerance = fmin(tolerance, MOST_LEVELS);
    uint64_t unused = 0;
    const long double got = reference_load(type, pixels, (size_t)index);
    return got >= reference_store(type, &unused, 0, wanted - tolerance) &&
           got <= reference_store(type, &unused, 0, wanted + tolerance);
}

imcl_status add_float_source(workload *work) {
    if (!work->is_on_host)
        return imcl_image_create_like(work->input, IMCL_F32, &work->sources[0]);
    const imcl_layout layout = imcl_layout_like(&work->picture.layout, IMCL_F32, 1);
    if (!(work->source_pixels = allocate(imcl_layout_bytes(&layout))))
        return IMCL_ERROR_MEMORY;
    return imcl_image_wrap_host(imcl_image_context(work->input), &layout, work->source_pixels,
                                &work->sources[0]);
}

imcl_status create_float_images(workload *work) {
    imcl_status status = add_float_source(work);
    if (status == IMCL_OK)
        status = add_output_of(work, type_in(work->spec, IMCL_F32));
    return status == IMCL_OK ? imcl_convert(work->input, work->sources[0]) : status;
}

imcl_status make_random_table(workload *work, int channels) {
    const int64_t side = strtol(strstr(work->spec->variant, "side") + strlen("side"), NULL, 10);
    imcl_table_layout layout = imcl_table_layout_3d(side, side, side);
    layout.channels = channels;
    const int64_t count = side * side * side * channels;
    work->table_values = allocate((size_t)count * sizeof *work->table_values);
    if (!work->table_values)
        return IMCL_ERROR_MEMORY;
    for (int64_t i = 0; i < count; i++)
        work->table_values[i] = random_at(i, 2);
    return imcl_table_create(&layout, work->table_values, &work->table);
}
