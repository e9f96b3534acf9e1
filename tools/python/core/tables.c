// Tables and colour LUTs. Here the first axis is x, so that points need no reordering.
#include "call.h"
#include "handle.h"

#include <string.h>

FUNCTION(create_table) {
    imcl_table_layout layout;
    int64_t *size = layout.size;
    double *low = layout.low, *high = layout.high;
    if (!PyArg_ParseTuple(args, "ii(LLL)(ddd)(ddd)", &layout.axes, &layout.channels, size, size + 1,
                          size + 2, low, low + 1, low + 2, high, high + 1, high + 2))
        return NULL;
    imcl_table *table = NULL;
    const bool was_made = succeeded(imcl_table_create(&layout, NULL, &table));
    return handle_if(was_made, TABLE, table);
}

static size_t bytes_of(const imcl_table_layout *layout) {
    return (size_t)(layout->size[0] * layout->size[1] * layout->size[2] * layout->channels) *
           sizeof(float);
}

static imcl_status overwrite(imcl_table *table, const Py_buffer *source) {
    float *values = NULL;
    const imcl_status status = imcl_table_map(table, &values);
    if (status != IMCL_OK)
        return status;
    memcpy(values, source->buf, (size_t)source->len);
    return imcl_table_unmap(table);
}

FUNCTION(write_table) {
    imcl_table *table = NULL;
    Py_buffer values;
    if (!PyArg_ParseTuple(args, "O&y*", to_table, &table, &values))
        return NULL;
    if ((size_t)values.len == bytes_of(imcl_table_get_layout(table))) {
        PyThreadState *thread = PyEval_SaveThread();
        resume(thread, overwrite(table, &values));
    } else {
        PyErr_SetString(PyExc_ValueError, "the values do not fit the table");
    }
    PyBuffer_Release(&values);
    return none_if(!PyErr_Occurred());
}

// Node by node, since mapping counts as a change.
static imcl_status read_nodes(const imcl_table *table, float *values) {
    const imcl_table_layout *layout = imcl_table_get_layout(table);
    const int64_t width = layout->size[0], height = layout->size[1];
    imcl_status status = IMCL_OK;
    for (int64_t i = 0; status == IMCL_OK && i < width * height * layout->size[2]; i++) {
        const int64_t index[] = {i % width, i / width % height, i / width / height};
        status = imcl_table_node(table, index, values + i * layout->channels);
    }
    return status;
}

FUNCTION(read_table) {
    imcl_table *table = NULL;
    if (!PyArg_ParseTuple(args, "O&", to_table, &table))
        return NULL;
    PyObject *bytes =
        PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)bytes_of(imcl_table_get_layout(table)));
    if (!bytes)
        return NULL;
    float *values = (void *)PyByteArray_AsString(bytes);
    PyThreadState *thread = PyEval_SaveThread();
    if (!resume(thread, read_nodes(table, values)))
        Py_CLEAR(bytes);
    return bytes;
}

FUNCTION(table_at) {
    imcl_table *table = NULL;
    float point[3], values[4] = {0};
    if (!PyArg_ParseTuple(args, "O&(fff)", to_table, &table, point, point + 1, point + 2))
        return NULL;
    imcl_table_at(table, point, values);
    return Py_BuildValue("ffff", values[0], values[1], values[2], values[3]);
}

FUNCTION(lookup) {
    call_frame call;
    imcl_lookup_params params = IMCL_LOOKUP_DEFAULTS;
    imcl_table *table = NULL;
    return none_if(
        begin_call(&call, args, "O&|K", to_table, &table, &params.extra_bytes) &&
        end_call(&call, imcl_table_lookup(table, call.images[0], call.images[1], &params)));
}

FUNCTION(load_lut) {
    const char *text = NULL;
    Py_ssize_t bytes = 0;
    int is_path = 0;
    if (!PyArg_ParseTuple(args, "y#p", &text, &bytes, &is_path))
        return NULL;
    if (is_path && strlen(text) != (size_t)bytes)
        return PyErr_Format(PyExc_ValueError, "the path has a null byte");
    imcl_lut *lut = NULL;
    PyThreadState *thread = PyEval_SaveThread();
    const bool was_made = resume(thread, is_path ? imcl_lut_read(text, &lut)
                                                 : imcl_lut_parse(text, (size_t)bytes, &lut));
    return handle_if(was_made, LUT, lut);
}

static int to_table_or_null(PyObject *handle, void *table) {
    return handle == Py_None || to_table(handle, table);
}

FUNCTION(create_lut) {
    imcl_table *cube = NULL, *curves[3] = {NULL};
    if (!PyArg_ParseTuple(args, "O&|O&O&O&", to_table_or_null, &cube, to_table, curves, to_table,
                          curves + 1, to_table, curves + 2))
        return NULL;
    imcl_lut *lut = NULL;
    PyThreadState *thread = PyEval_SaveThread();
    const bool was_made = resume(thread, imcl_lut_create(curves[0] ? curves : NULL, cube, &lut));
    return handle_if(was_made, LUT, lut);
}

FUNCTION(apply_lut) {
    call_frame call;
    imcl_lut_params params = IMCL_LUT_DEFAULTS;
    imcl_lut *lut = NULL;
    return none_if(
        begin_call(&call, args, "O&id", to_lut, &lut, &params.interpolation, &params.strength) &&
        end_call(&call, imcl_lut_apply(lut, call.images[0], call.images[1], &params)));
}

PyMethodDef table_functions[] = {ENTRY(create_table), ENTRY(write_table), ENTRY(read_table),
                                 ENTRY(table_at),     ENTRY(lookup),      ENTRY(load_lut),
                                 ENTRY(create_lut),   ENTRY(apply_lut),   {0}};
