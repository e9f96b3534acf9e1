// Arrays as images. NumPy's last axis is x.
#ifndef TOOLS_PYTHON_OPERAND_H
#define TOOLS_PYTHON_OPERAND_H

#include "core.h"

// `operand` is an Operand of _core.pyi, or None, which leaves the image NULL. `buffer` starts
// zeroed, and is to be released after the image, also on failure.
bool open_operand(imcl_context *context, PyObject *operand, Py_buffer *buffer, imcl_image **image);

#endif
