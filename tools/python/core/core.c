// The module, its constants and its errors.
#include "core.h"

bool succeeded(imcl_status status) {
    static const char *const classes[] = {
        [IMCL_ERROR_ARGUMENT] = "ArgumentError",
        [IMCL_ERROR_STATE] = "StateError",
        [IMCL_ERROR_NO_DEVICE] = "NoDeviceError",
        [IMCL_ERROR_UNSUPPORTED] = "UnsupportedError",
        [IMCL_ERROR_LIMIT] = "LimitError",
        [IMCL_ERROR_MEMORY] = "OutOfMemoryError",
        [IMCL_ERROR_BUILD] = "BuildError",
        [IMCL_ERROR_DEVICE] = "DeviceError",
        [IMCL_ERROR_OVERFLOW] = "TooManyLabelsError",
        [IMCL_ERROR_NOT_FINITE] = "NotFiniteError",
        [IMCL_ERROR_FILE] = "FileError",
        [IMCL_ERROR_FORKED] = "ForkedError",
    };
    if (PyErr_Occurred())
        return false;
    if (status == IMCL_OK)
        return true;
    PyObject *message = PyUnicode_DecodeFSDefault(imcl_last_error());
    PyObject *errors = message ? PyImport_ImportModule("imcl._errors") : NULL;
    const char *name =
        (size_t)status < COUNT(classes) && classes[status] ? classes[status] : "Error";
    PyObject *class = errors ? PyObject_GetAttrString(errors, name) : NULL;
    if (class)
        PyErr_SetObject(class, message);
    Py_XDECREF(class);
    Py_XDECREF(errors);
    Py_XDECREF(message);
    return false;
}

bool resume(PyThreadState *thread, imcl_status status) {
    PyEval_RestoreThread(thread);
    return succeeded(status);
}

PyObject *appended(PyObject *list, PyObject *item) {
    if (!item || PyList_Append(list, item) < 0)
        Py_CLEAR(list);
    Py_XDECREF(item);
    return list;
}

int to_bool(PyObject *object, void *flag) {
    const int truth = PyObject_IsTrue(object);
    *(bool *)flag = truth > 0;
    return truth >= 0;
}

#define CONSTANT(name)                                                                             \
    { #name, IMCL_##name }

static bool add_constants(PyObject *module) {
    static const struct {
        const char *name;
        long value;
    } constants[] = {
        CONSTANT(CONTOUR_BOUNDARY),
        CONSTANT(CONTOUR_CORNERS),
        CONSTANT(WEIGHTING_MERTENS),
        CONSTANT(WEIGHTING_LIVE),
        CONSTANT(DILATION),
        CONSTANT(EROSION),
        CONSTANT(OPENING),
        CONSTANT(CLOSING),
        CONSTANT(NEAREST),
        CONSTANT(LINEAR),
        CONSTANT(ALL_NEIGHBOURS),
        CONSTANT(TETRAHEDRAL),
        CONSTANT(MEASURE_BOX),
        CONSTANT(MEASURE_CENTROID),
        CONSTANT(MEASURE_SUM),
        CONSTANT(MEASURE_RANGE),
        CONSTANT(MEASURE_DEVIATION),
        CONSTANT(MAX_FRAMES),
        {"REGION_BYTES", sizeof(imcl_region)},
    };
    for (size_t i = 0; i < COUNT(constants); i++)
        if (PyModule_AddIntConstant(module, constants[i].name, constants[i].value) < 0)
            return false;
    PyObject *fields = region_fields();
    const bool has_fields = PyModule_AddObjectRef(module, "REGION_FIELDS", fields) == 0;
    Py_XDECREF(fields);
    return has_fields && PyModule_AddStringConstant(module, "VERSION", IMCL_VERSION) == 0;
}

static bool add_functions(PyObject *module) {
    PyMethodDef *const tables[] = {context_functions,
                                   filter_functions,
                                   mask_functions,
                                   memory_functions,
                                   region_functions,
                                   table_functions,
                                   NULL};
    for (size_t i = 0; tables[i]; i++)
        if (PyModule_AddFunctions(module, tables[i]) < 0)
            return false;
    return true;
}

PyMODINIT_FUNC PyInit__core(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "imcl._core", .m_size = -1};
    PyObject *module = PyModule_Create(&definition);
    if (module && !(add_constants(module) && add_functions(module)))
        Py_CLEAR(module);
    return module;
}
