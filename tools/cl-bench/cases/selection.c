#include "selection.h"
#include "common/report.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MAX_BYTES_PER_VOXEL = 32, SMALL_DEVICE_VOXELS = 1 << 24 };

static const operation *const operations[] = {
    &distance_operation,  &label_operation,      &statistics_operation, &selection_operation,
    &contours_operation,  &gaussian_operation,   &fusion_operation,     &pyramid_operation,
    &lookup_operation,    &lut_operation,        &resample_operation,   &convert_operation,
    &threshold_operation, &morphology_operation, &compare_operation,    &maxima_operation,
    &watershed_operation, &outlines_operation};

bool passes_filter(const char *name, const char *filter) {
    if (!filter)
        return true;
    for (;; filter++) {
        const size_t length = strcspn(filter, ",");
        for (const char *rest = name; *rest && length; rest++)
            if (!strncmp(rest, filter, length))
                return true;
        filter += length;
        if (!*filter)
            return false;
    }
}

static int64_t voxels_that_fit(const imcl_device_info *device) {
    const uint64_t bytes = device->max_buffer_bytes < device->memory_bytes / 2
                               ? 2 * device->max_buffer_bytes
                               : device->memory_bytes;
    return (int64_t)(bytes / MAX_BYTES_PER_VOXEL);
}

int64_t most_voxels(const imcl_device_info *device, const wishes *wanted) {
    int64_t most = wanted->most_voxels;
    if (!most)
        most = device->kind == IMCL_DEVICE_DISCRETE_GPU ? INT64_MAX : SMALL_DEVICE_VOXELS;
    return most < voxels_that_fit(device) ? most : voxels_that_fit(device);
}

selected_case fitted_case(const operation *own, const bench_case *spec,
                          const imcl_device_info *device, const wishes *wanted) {
    imcl_layout grid = imcl_layout_1d(IMCL_U8, 1);
    for (int axis = 0; axis < 3 && spec->size[axis]; axis++) {
        grid.axes = axis + 1;
        grid.size[axis] = spec->size[axis];
    }
    while (spec->picture != PICTURE_MRI && imcl_layout_pixels(&grid) > 1 &&
           imcl_layout_pixels(&grid) > most_voxels(device, wanted))
        for (int axis = 0; axis < grid.axes; axis++)
            grid.size[axis] = (grid.size[axis] + 1) / 2;
    return (selected_case){
        .operation = own, .spec = spec, .grid = imcl_layout_like(&grid, IMCL_U8, 1)};
}

void name_case(selected_case *each) {
    char size[72] = "";
    size_t used = 0;
    for (int axis = 0; each->spec->picture != PICTURE_MRI && axis < each->grid.axes; axis++)
        used += (size_t)snprintf(size + used, sizeof size - used, "%c%" PRId64, axis ? 'x' : '/',
                                 each->grid.size[axis]);
    snprintf(each->name, sizeof each->name, "%s%s/%s%s%s", each->operation->name, size,
             picture_name(each->spec->picture), *each->spec->variant ? "/" : "",
             each->spec->variant);
    disguise_name(&each->worn, each->name, sizeof each->name);
}

const selected_case *add_case(selection *selected, const selected_case *each) {
    for (size_t i = 0; i < selected->count; i++)
        if (!strcmp(selected->cases[i].name, each->name))
            return &selected->cases[i];
    selected->cases[selected->count] = *each;
    return &selected->cases[selected->count++];
}

bool name_if_wanted(selected_case *each, const imcl_device_info *device, const wishes *wanted) {
    name_case(each);
    if (!passes_filter(each->name, wanted->filter))
        return false;
    if (strstr(each->name, "f64"))
        return device->has_fp64;
    if (each->spec->picture != PICTURE_MRI)
        return true;
    if (access(wanted->mri_path, R_OK) != 0)
        return FAIL("skipping %s: %s is absent; see --mri", each->name, wanted->mri_path);
    return imcl_layout_pixels(&each->grid) <= voxels_that_fit(device) ||
           FAIL("skipping %s: it is too large for the device", each->name);
}

void select_cases(const imcl_device_info *device, const wishes *wanted, selection *selected) {
    const imcl_layout *size = wanted->size;
    selected->count = 0;
    for (size_t i = 0; i < COUNT(operations); i++) {
        const bench_case *spec = wanted->are_checks ? operations[i]->checks : operations[i]->cases;
        for (; spec->size[0]; spec++) {
            if (size && (spec->picture == PICTURE_MRI ||
                         (operations[i]->suits && !operations[i]->suits(spec, size->axes))))
                continue;
            selected_case each = fitted_case(operations[i], spec, device, wanted);
            if (size)
                each.grid = *size;
            if (name_if_wanted(&each, device, wanted))
                add_case(selected, &each);
        }
    }
}
