#include "progress.h"

static _Thread_local bool is_reporting;

bool is_reporting_progress(void) {
    return is_reporting;
}

static void tell_python(const char *operation, double done) {
    PyObject *module = PyImport_ImportModule("imcl._progress");
    if (module) {
        Py_XDECREF(PyObject_CallMethod(module, "report", "sd", operation, done));
        Py_DECREF(module);
    }
}

bool report_progress(void *Py_UNUSED(user), const char *operation, double done) {
    const PyGILState_STATE state = PyGILState_Ensure();
    is_reporting = true;
    if (!PyErr_Occurred() && PyErr_CheckSignals() == 0)
        tell_python(operation, done);
    is_reporting = false;
    const bool goes_on = !PyErr_Occurred();
    PyGILState_Release(state);
    return goes_on;
}
