// Devices and contexts.
#include "handle.h"
#include "progress.h"

#include "common/cache.h"

static PyObject *describe(const imcl_device_info *device) {
    return Py_BuildValue(
        "NsNNIKKNN", PyUnicode_DecodeFSDefault(device->name), imcl_device_kind_name(device->kind),
        PyUnicode_DecodeFSDefault(device->platform), PyUnicode_DecodeFSDefault(device->driver),
        device->compute_units, U64(device->memory_bytes), U64(device->max_buffer_bytes),
        PyBool_FromLong(device->has_fp64), PyBool_FromLong(device->shares_memory));
}

static bool list_devices(imcl_device_list **list) {
    PyThreadState *thread = PyEval_SaveThread();
    return resume(thread, imcl_device_list_create(list));
}

FUNCTION(devices) {
    imcl_device_list *list = NULL;
    PyObject *found = PyArg_ParseTuple(args, "") && list_devices(&list) ? PyList_New(0) : NULL;
    for (size_t i = 0; found && i < imcl_device_list_count(list); i++)
        found = appended(found, describe(imcl_device_list_at(list, i)));
    imcl_device_list_release(list);
    return found;
}

FUNCTION(default_device) {
    imcl_device_list *list = NULL;
    size_t index = 0;
    const bool is_found = PyArg_ParseTuple(args, "") && list_devices(&list) &&
                          succeeded(imcl_device_list_select(list, NULL, &index));
    imcl_device_list_release(list);
    return is_found ? PyLong_FromSize_t(index) : NULL;
}

static int to_address(PyObject *number, void *address) {
    *(void **)address = PyLong_AsVoidPtr(number);
    return !PyErr_Occurred();
}

FUNCTION(create_context) {
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    void *queue = NULL;
    const char *folder = NULL;
    if (!PyArg_ParseTuple(args, "zO&yKO&O&O&", &params.device, to_address, &queue, &folder,
                          &params.max_memory_bytes, to_bool, &params.profile, to_bool,
                          &params.allow_fp64, to_bool, &params.allow_shared_memory))
        return NULL;
    params.cache_folder = folder;
    params.progress = report_progress;
    imcl_context *context = NULL;
    PyThreadState *thread = PyEval_SaveThread();
    const bool was_made = resume(thread, queue ? imcl_context_adopt(queue, &params, &context)
                                               : imcl_context_create(&params, &context));
    return handle_if(was_made, CONTEXT, context);
}

FUNCTION(default_cache_folder) {
    const char *folder = cache_folder();
    return PyArg_ParseTuple(args, "") ? PyBytes_FromString(folder ? folder : "") : NULL;
}

// The context that is a function's only argument, or NULL.
static imcl_context *only_context(PyObject *args) {
    imcl_context *context = NULL;
    return PyArg_ParseTuple(args, "O&", to_context, &context) ? context : NULL;
}

FUNCTION(context_device) {
    const imcl_context *context = only_context(args);
    return context ? describe(imcl_context_device(context)) : NULL;
}

FUNCTION(finish) {
    imcl_context *context = only_context(args);
    if (!context)
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    return none_if(resume(thread, imcl_finish(context)));
}

FUNCTION(trim) {
    imcl_context *context = only_context(args);
    if (!context)
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    imcl_context_trim(context);
    return none_if(resume(thread, IMCL_OK));
}

FUNCTION(usage) {
    imcl_context *context = only_context(args);
    if (!context)
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    const imcl_usage used = imcl_context_usage(context);
    PyEval_RestoreThread(thread);
    return Py_BuildValue("KKKKKKKd", U64(used.scratch_bytes), U64(used.pooled_bytes),
                         U64(used.allocations), U64(used.uploaded_bytes),
                         U64(used.downloaded_bytes), U64(used.programs),
                         U64(used.programs_from_disk), used.build_seconds);
}

FUNCTION(take_profile) {
    imcl_context *context = only_context(args);
    if (!context)
        return NULL;
    imcl_profile *profile = NULL;
    PyThreadState *thread = PyEval_SaveThread();
    PyObject *times = resume(thread, imcl_profile_take(context, &profile)) ? PyList_New(0) : NULL;
    for (size_t i = 0; times && i < imcl_profile_count(profile); i++) {
        const imcl_kernel_time *time = imcl_profile_at(profile, i);
        times =
            appended(times, Py_BuildValue("sKd", time->name, U64(time->launches), time->seconds));
    }
    imcl_profile_release(profile);
    return times;
}

FUNCTION(wait_for_event) {
    imcl_context *context = NULL;
    void *event = NULL;
    if (!PyArg_ParseTuple(args, "O&O&", to_context, &context, to_address, &event))
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    return none_if(resume(thread, imcl_wait_for_event(context, event)));
}

FUNCTION(record_event) {
    imcl_context *context = only_context(args);
    if (!context)
        return NULL;
    cl_event event = NULL;
    PyThreadState *thread = PyEval_SaveThread();
    return resume(thread, imcl_record_event(context, &event)) ? PyLong_FromVoidPtr(event) : NULL;
}

FUNCTION(needs) {
    imcl_context *context = NULL;
    PyObject *operation = NULL;
    if (!PyArg_ParseTuple(args, "O&O", to_context, &context, &operation))
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    imcl_call_begin(context, IMCL_CALL_MEASURE);
    PyEval_RestoreThread(thread);
    Py_XDECREF(PyObject_CallNoArgs(operation));
    thread = PyEval_SaveThread();
    const imcl_needs needed = imcl_call_needs(context);
    if (!resume(thread, imcl_call_end(context, IMCL_OK)))
        return NULL;
    return Py_BuildValue("KKKKK", U64(needed.device_bytes), U64(needed.buffer_bytes),
                         U64(needed.sweeps), U64(needed.slabs), U64(needed.host_bytes));
}

FUNCTION(keep_objects) {
    keep_all_objects();
    return none_if(PyArg_ParseTuple(args, ""));
}

PyMethodDef context_functions[] = {ENTRY(devices),        ENTRY(default_device),
                                   ENTRY(create_context), ENTRY(default_cache_folder),
                                   ENTRY(context_device), ENTRY(finish),
                                   ENTRY(trim),           ENTRY(usage),
                                   ENTRY(take_profile),   ENTRY(wait_for_event),
                                   ENTRY(record_event),   ENTRY(needs),
                                   ENTRY(keep_objects),   {0}};
