// The library's objects as capsules, which release them.
#ifndef TOOLS_PYTHON_HANDLE_H
#define TOOLS_PYTHON_HANDLE_H

#include "core.h"

typedef enum handle_kind { CONTEXT, MEMORY, TABLE, LUT } handle_kind;

// Takes over `object`, which may be NULL unless it was made.
PyObject *handle_if(bool was_made, handle_kind kind, void *object);

// For "O&". They fail in a progress callback, which must not call the library.
int to_context(PyObject *handle, void *context);
int to_memory(PyObject *handle, void *image);
int to_table(PyObject *handle, void *table);
int to_lut(PyObject *handle, void *lut);

// From now on objects are left to the process's end.
void keep_all_objects(void);

#endif
