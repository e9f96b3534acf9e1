#include "call.h"
#include "handle.h"
#include "operand.h"

#include <stdarg.h>

static bool open_operands(call_frame *call, imcl_context *context, PyObject *operands) {
    if (PyList_Size(operands) > MAX_OPERANDS) {
        PyErr_Format(PyExc_ValueError, "a call takes at most %d arrays", MAX_OPERANDS);
        return false;
    }
    while (call->count < PyList_Size(operands)) {
        const int i = call->count++;
        if (!open_operand(context, PyList_GetItem(operands, i), &call->buffers[i],
                          &call->images[i]))
            return false;
    }
    return true;
}

bool begin_call(call_frame *call, PyObject *args, const char *format, ...) {
    *call = (call_frame){0};
    imcl_context *context = NULL;
    PyObject *operands = NULL, *options = NULL;
    if (!PyArg_ParseTuple(args, "O&O!O!", to_context, &context, &PyList_Type, &operands,
                          &PyTuple_Type, &options))
        return false;
    va_list targets;
    va_start(targets, format);
    const bool is_open =
        PyArg_VaParse(options, format, targets) && open_operands(call, context, operands);
    va_end(targets);
    call->thread = PyEval_SaveThread();
    if (!is_open)
        end_call(call, IMCL_OK);
    return is_open;
}

bool end_call(call_frame *call, imcl_status status) {
    for (int i = 0; i < call->count; i++)
        imcl_image_release(call->images[i]);
    const bool has_succeeded = resume(call->thread, status);
    for (int i = 0; i < call->count; i++)
        PyBuffer_Release(&call->buffers[i]);
    return has_succeeded;
}
