// The frame of an operation, whose arguments are (context, operands, options).
#ifndef TOOLS_PYTHON_CALL_H
#define TOOLS_PYTHON_CALL_H

#include "core.h"

enum { MAX_OPERANDS = IMCL_MAX_FRAMES + 2 };

typedef struct call_frame {
    int count;
    imcl_image *images[MAX_OPERANDS]; // NULL past the count
    Py_buffer buffers[MAX_OPERANDS];
    PyThreadState *thread;
} call_frame;

// Parses the options as PyArg_ParseTuple does, opens the operands, and lets go of the GIL.
bool begin_call(call_frame *call, PyObject *args, const char *format, ...);

// Follows a begin_call that succeeded. Closes the operands, takes the GIL, and raises any failure.
bool end_call(call_frame *call, imcl_status status);

#endif
