#include "operand.h"
#include "handle.h"

#include <string.h>

enum { MAX_AXES = 4 }; // with the channels

typedef struct geometry {
    int axes, channel_axis;
    const Py_ssize_t *shape, *strides;
    PyObject *spacing;
} geometry;

static bool refuse(const char *message) {
    PyErr_SetString(PyExc_ValueError, message);
    return false;
}

// The letters are those of the `struct` module.
static bool find_type(int letter, Py_ssize_t size, imcl_type *type) {
    static const char *const letters[] = {
        [IMCL_U8] = "B?",  [IMCL_I8] = "b",   [IMCL_U16] = "H",  [IMCL_I16] = "h",
        [IMCL_U32] = "IL", [IMCL_I32] = "il", [IMCL_U64] = "LQ", [IMCL_I64] = "lq",
        [IMCL_F32] = "f",  [IMCL_F64] = "d"};
    for (*type = IMCL_U8; *type <= IMCL_F64; ++*type)
        if (strchr(letters[*type], letter) && imcl_type_size(*type) == (size_t)size)
            return true;
    return refuse("imcl has no such pixel type");
}

// An array with no axis but its channels is one pixel.
static bool make_layout(const geometry *array, imcl_type type, imcl_layout *layout) {
    *layout = imcl_layout_1d(type, 1);
    int axis = 0;
    for (int i = array->axes - 1; i >= 0; i--) {
        if (i == array->channel_axis) {
            if (array->shape[i] > INT_MAX)
                return refuse("there are too many channels");
            layout->channels = (int)array->shape[i];
            layout->channel_stride = array->strides[i];
        } else if (axis == 3) {
            return refuse("an image has at most three axes");
        } else {
            layout->size[axis] = array->shape[i];
            layout->stride[axis] = array->strides[i];
            layout->axes = ++axis;
        }
    }
    for (int i = 0; i < axis && array->spacing != Py_None; i++) {
        PyObject *step = PyTuple_GetItem(array->spacing, i);
        if (!step)
            return false;
        layout->spacing[axis - 1 - i] = PyFloat_AsDouble(step);
    }
    return !PyErr_Occurred();
}

static bool open_host(imcl_context *context, const Py_buffer *buffer, geometry array,
                      imcl_image **image) {
    array.axes = buffer->ndim;
    array.shape = buffer->shape;
    array.strides = buffer->strides;
    const char *format = buffer->format + strspn(buffer->format, PY_BIG_ENDIAN ? "@=^>" : "@=^<");
    imcl_type type = IMCL_U8;
    imcl_layout layout;
    return find_type(*format, buffer->itemsize, &type) && make_layout(&array, type, &layout) &&
           succeeded(imcl_image_wrap_host(context, &layout, buffer->buf, image));
}

static bool read_numbers(PyObject *tuple, Py_ssize_t *numbers) {
    return PyArg_ParseTuple(tuple, "|nnnn:an array on a device", numbers, numbers + 1, numbers + 2,
                            numbers + 3);
}

static bool open_device(imcl_context *context, PyObject *place, geometry array,
                        imcl_image **image) {
    PyObject *memory = NULL, *shape = NULL, *strides = NULL, *owner = NULL;
    Py_ssize_t size = 0, offset = 0, sizes[MAX_AXES] = {0}, steps[MAX_AXES] = {0};
    int letter = 0;
    if (!PyArg_ParseTuple(place, "OCnOOnO", &memory, &letter, &size, &shape, &strides, &offset,
                          &owner) ||
        !read_numbers(shape, sizes) || !read_numbers(strides, steps))
        return false;
    array.axes = (int)PyTuple_Size(shape);
    array.shape = sizes;
    array.strides = steps;
    imcl_type type = IMCL_U8;
    imcl_layout layout;
    if (!find_type(letter, size, &type) || !make_layout(&array, type, &layout))
        return false;
    if (PyLong_Check(memory))
        return succeeded(imcl_image_wrap_buffer(context, &layout, PyLong_AsVoidPtr(memory),
                                                (size_t)offset, image));
    imcl_image *parent = NULL;
    return to_memory(memory, &parent) && succeeded(imcl_image_view(parent, &layout, offset, image));
}

bool open_operand(imcl_context *context, PyObject *operand, Py_buffer *buffer, imcl_image **image) {
    if (operand == Py_None)
        return true;
    PyObject *source = NULL;
    geometry array = {0};
    int is_written = 0;
    if (!PyArg_ParseTuple(operand, "OiOp", &source, &array.channel_axis, &array.spacing,
                          &is_written))
        return false;
    if (PyTuple_Check(source))
        return open_device(context, source, array, image);
    return PyObject_GetBuffer(source, buffer, is_written ? PyBUF_RECORDS : PyBUF_RECORDS_RO) == 0 &&
           open_host(context, buffer, array, image);
}
