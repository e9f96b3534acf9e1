// What every file of the extension module `imcl._core` needs. _core.pyi describes its functions.
//
// Whatever may take one of the library's locks runs without the GIL, since a thread that holds the
// lock needs the GIL to report its progress.
#ifndef TOOLS_PYTHON_CORE_H
#define TOOLS_PYTHON_CORE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "imcl/imcl.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define U64(number) ((unsigned long long)(number)) // for "K"

// The head of a function of the module, and its entry in one of the tables below.
#define FUNCTION(name) static PyObject *name(PyObject *Py_UNUSED(module), PyObject *args)
#define ENTRY(name)                                                                                \
    { #name, name, METH_VARARGS, NULL }

extern PyMethodDef context_functions[], filter_functions[], mask_functions[], memory_functions[],
    region_functions[], table_functions[];

// (name, NumPy's format, offset) for each field of imcl_region.
PyObject *region_fields(void);

// Raises the exception for a failure. Returns false if there is one, also from a callback.
bool succeeded(imcl_status status);

// Takes the GIL back after PyEval_SaveThread, and then does the same.
bool resume(PyThreadState *thread, imcl_status status);

static inline PyObject *none_if(bool has_succeeded) {
    return has_succeeded ? Py_NewRef(Py_None) : NULL;
}

// Appends a new reference, which may be NULL. On failure the list goes, and this gives NULL.
PyObject *appended(PyObject *list, PyObject *item);

// For "O&".
int to_bool(PyObject *object, void *flag);

#endif
