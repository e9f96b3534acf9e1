#include "case.h"
#include "common/report.h"

#include <stdlib.h>

imcl_status create_float_images(workload *work) {
    imcl_status status = imcl_image_create_like(work->input, IMCL_F32, &work->sources[0]);
    if (status == IMCL_OK)
        status = imcl_image_create_like(work->input, IMCL_F32, &work->outputs[0]);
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
