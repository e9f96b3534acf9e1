#include "handle.h"
#include "progress.h"

static const char *const names[] = {"imcl.context", "imcl.memory", "imcl.table", "imcl.lut"};

// At exit a daemon thread may have been stopped while it held a context's lock.
static bool keeps_objects;

void keep_all_objects(void) {
    keeps_objects = true;
}

static void release(handle_kind kind, void *object) {
    PyThreadState *thread = PyEval_SaveThread();
    if (kind == CONTEXT)
        imcl_context_release(object);
    else if (kind == MEMORY)
        imcl_image_release(object);
    else if (kind == TABLE)
        imcl_table_release(object);
    else
        imcl_lut_release(object);
    PyEval_RestoreThread(thread);
}

static void destroy(PyObject *handle) {
    for (handle_kind kind = CONTEXT; kind <= LUT && !keeps_objects; kind++)
        if (PyCapsule_IsValid(handle, names[kind]))
            release(kind, PyCapsule_GetPointer(handle, names[kind]));
}

PyObject *handle_if(bool was_made, handle_kind kind, void *object) {
    PyObject *handle = was_made ? PyCapsule_New(object, names[kind], destroy) : NULL;
    if (!handle)
        release(kind, object);
    return handle;
}

static void *open_handle(PyObject *handle, handle_kind kind) {
    if (!is_reporting_progress())
        return PyCapsule_GetPointer(handle, names[kind]);
    PyErr_SetString(PyExc_RuntimeError, "a progress callback must not call imcl");
    return NULL;
}

int to_context(PyObject *handle, void *context) {
    return (*(imcl_context **)context = open_handle(handle, CONTEXT)) != NULL;
}

int to_memory(PyObject *handle, void *image) {
    return (*(imcl_image **)image = open_handle(handle, MEMORY)) != NULL;
}

int to_table(PyObject *handle, void *table) {
    return (*(imcl_table **)table = open_handle(handle, TABLE)) != NULL;
}

int to_lut(PyObject *handle, void *lut) {
    return (*(imcl_lut **)lut = open_handle(handle, LUT)) != NULL;
}
