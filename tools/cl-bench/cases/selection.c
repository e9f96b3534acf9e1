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

static bool fits(const imcl_device_info *device, int64_t voxels) {
    const uint64_t bytes = (uint64_t)voxels * MAX_BYTES_PER_VOXEL;
    return bytes <= device->memory_bytes && bytes / 2 <= device->max_buffer_bytes;
}

static imcl_layout fitted_grid(const bench_case *spec, const imcl_device_info *device,
                               int64_t most) {
    imcl_layout grid = imcl_layout_1d(IMCL_U8, 1);
    for (int axis = 0; axis < 3 && spec->size[axis]; axis++) {
        grid.axes = axis + 1;
        grid.size[axis] = spec->size[axis];
    }
    if (!most)
        most = device->kind == IMCL_DEVICE_DISCRETE_GPU ? INT64_MAX : SMALL_DEVICE_VOXELS;
    while (spec->picture != PICTURE_MRI && imcl_layout_pixels(&grid) > 1 &&
           (imcl_layout_pixels(&grid) > most || !fits(device, imcl_layout_pixels(&grid))))
        for (int axis = 0; axis < grid.axes; axis++)
            grid.size[axis] = (grid.size[axis] + 1) / 2;
    return imcl_layout_like(&grid, IMCL_U8, 1);
}

static void name_case(selected_case *each) {
    char size[72] = "";
    size_t used = 0;
    for (int axis = 0; each->spec->picture != PICTURE_MRI && axis < each->grid.axes; axis++)
        used += (size_t)snprintf(size + used, sizeof size - used, "%c%" PRId64, axis ? 'x' : '/',
                                 each->grid.size[axis]);
    snprintf(each->name, sizeof each->name, "%s%s/%s%s%s", each->operation->name, size,
             picture_name(each->spec->picture), *each->spec->variant ? "/" : "",
             each->spec->variant);
}

static bool is_new(const selection *selected, const char *name) {
    for (size_t i = 0; i < selected->count; i++)
        if (!strcmp(selected->cases[i].name, name))
            return false;
    return selected->count < MAX_CASES;
}

static bool can_run(const selected_case *each, const imcl_device_info *device,
                    const char *mri_path) {
    if (has_word(each->spec, "f64"))
        return device->has_fp64;
    if (each->spec->picture != PICTURE_MRI)
        return true;
    if (access(mri_path, R_OK) != 0)
        return FAIL("skipping %s: %s is absent; see --mri", each->name, mri_path);
    return fits(device, imcl_layout_pixels(&each->grid)) ||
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
            selected_case each = {"", operations[i], spec,
                                  size ? *size : fitted_grid(spec, device, wanted->most_voxels)};
            name_case(&each);
            if (passes_filter(each.name, wanted->filter) && is_new(selected, each.name) &&
                can_run(&each, device, wanted->mri_path))
                selected->cases[selected->count++] = each;
        }
    }
}
