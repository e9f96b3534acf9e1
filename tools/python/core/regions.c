// Labels, and what is measured of each.
#include "call.h"

#include <stddef.h>

FUNCTION(label) {
    call_frame call;
    imcl_label_params params = IMCL_LABEL_DEFAULTS;
    uint64_t count = 0;
    return begin_call(&call, args, "iO&", &params.connectivity, to_bool, &params.by_value) &&
                   end_call(&call, imcl_label(call.images[0], call.images[1], &count, &params))
               ? PyLong_FromUnsignedLongLong(count)
               : NULL;
}

FUNCTION(select_labels) {
    call_frame call;
    imcl_select_params params = IMCL_SELECT_DEFAULTS;
    uint64_t count = 0;
    if (!begin_call(&call, args, "KKO&KO&", &params.min_voxels, &params.max_voxels, to_bool,
                    &params.drop_edge, &params.keep_largest, to_bool, &params.renumber) ||
        !end_call(&call, imcl_select_labels(call.images[0], call.images[1], &count, &params)))
        return NULL;
    return PyLong_FromUnsignedLongLong(count);
}

#define FIELD(name, format)                                                                        \
    { #name, format, offsetof(imcl_region, name) }

PyObject *region_fields(void) {
    static const struct {
        const char *name, *format;
        Py_ssize_t offset;
    } fields[] = {
        FIELD(label, "i8"),
        FIELD(count, "i8"),
        FIELD(size, "f8"),
        FIELD(first, "3i8"),
        FIELD(last, "3i8"),
        FIELD(centroid, "3f8"),
        FIELD(sum, "f8"),
        FIELD(mean, "f8"),
        FIELD(min, "f8"),
        FIELD(max, "f8"),
        FIELD(deviation, "f8"),
        FIELD(exact_sum.low, "u8"),
        FIELD(exact_sum.high, "i8"),
        FIELD(exact_min.low, "u8"),
        FIELD(exact_max.low, "u8"),
    };
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < COUNT(fields); i++)
        list = appended(list,
                        Py_BuildValue("ssn", fields[i].name, fields[i].format, fields[i].offset));
    return list;
}

static PyObject *pack_regions(const imcl_statistics *statistics) {
    const size_t count = statistics ? imcl_statistics_count(statistics) : 0;
    PyObject *bytes =
        PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)(count * sizeof(imcl_region)));
    if (!bytes)
        return NULL;
    imcl_region *regions = (void *)PyByteArray_AsString(bytes);
    PyThreadState *thread = PyEval_SaveThread();
    for (size_t i = 0; i < count; i++)
        regions[i] = imcl_statistics_at(statistics, i);
    PyEval_RestoreThread(thread);
    return bytes;
}

FUNCTION(measure_labels) {
    call_frame call;
    imcl_statistics_params params = IMCL_STATISTICS_DEFAULTS;
    imcl_statistics *statistics = NULL;
    const bool is_measured =
        begin_call(&call, args, "I", &params.measures) &&
        end_call(&call, imcl_measure_labels(call.images[0], call.images[1], &statistics, &params));
    PyObject *regions = is_measured ? pack_regions(statistics) : NULL;
    imcl_statistics_release(statistics);
    return regions;
}

FUNCTION(merge_regions) {
    Py_buffer regions;
    int is_unsigned = 0;
    if (!PyArg_ParseTuple(args, "w*p", &regions, &is_unsigned))
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    const size_t count = imcl_regions_merge(regions.buf, (size_t)regions.len / sizeof(imcl_region),
                                            is_unsigned ? IMCL_U64 : IMCL_I64);
    PyEval_RestoreThread(thread);
    PyBuffer_Release(&regions);
    return PyLong_FromSize_t(count);
}

// (label, is_hole, the bytes of the points)
static PyObject *pack_points(imcl_ring ring) {
    return Py_BuildValue(
        "LNN", (long long)ring.label, PyBool_FromLong(ring.is_hole),
        PyByteArray_FromStringAndSize((const char *)ring.points,
                                      (Py_ssize_t)(ring.count * sizeof(imcl_point))));
}

FUNCTION(find_contours) {
    call_frame call;
    imcl_contours_params params = IMCL_CONTOURS_DEFAULTS;
    imcl_contours *contours = NULL;
    const bool are_found = begin_call(&call, args, "i", &params.kind) &&
                           end_call(&call, imcl_find_contours(call.images[0], &contours, &params));
    PyObject *list = are_found ? PyList_New(0) : NULL;
    for (size_t i = 0; list && contours && i < imcl_contours_count(contours); i++) {
        const imcl_contour contour = imcl_contours_at(contours, i);
        list = appended(list, pack_points((imcl_ring){.label = contour.label,
                                                      .count = contour.count,
                                                      .points = contour.points}));
    }
    imcl_contours_release(contours);
    return list;
}

FUNCTION(find_outlines) {
    call_frame call;
    imcl_outlines *outlines = NULL;
    const bool are_found = begin_call(&call, args, "") &&
                           end_call(&call, imcl_find_outlines(call.images[0], &outlines));
    PyObject *list = are_found ? PyList_New(0) : NULL;
    for (size_t i = 0; list && outlines && i < imcl_outlines_count(outlines); i++)
        list = appended(list, pack_points(imcl_outlines_at(outlines, i)));
    imcl_outlines_release(outlines);
    return list;
}

PyMethodDef region_functions[] = {ENTRY(label),
                                  ENTRY(select_labels),
                                  ENTRY(measure_labels),
                                  ENTRY(merge_regions),
                                  ENTRY(find_contours),
                                  ENTRY(find_outlines),
                                  {0}};
