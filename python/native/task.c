#include "native.h"

PyObject *text_of(const char *text)
{
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
}

PyObject *raise_error(quern_error *error)
{
    PyObject *arguments = Py_BuildValue("iiN", quern_error_kind_of(error), quern_error_errno(error),
                                        text_of(quern_error_message(error)));
    quern_error_free(error);
    if (arguments)
        PyErr_SetObject(PyExc_RuntimeError, arguments);
    Py_XDECREF(arguments);
    return NULL;
}

void task_on_warning(void *context, const char *message)
{
    const struct task *task = context;
    PyGILState_STATE state = PyGILState_Ensure();
    PyObject *text = text_of(message);
    if (!text || PyList_Append(task->warnings, text))
        PyErr_WriteUnraisable(task->warnings);
    Py_XDECREF(text);
    PyGILState_Release(state);
}

bool task_on_progress(void *context, const quern_progress *progress)
{
    struct task *task = context;
    task->bytes = progress->bytes;
    task->bytes_in_all = progress->bytes_in_all;
    task->files = progress->files;
    task->files_in_all = progress->files_in_all;
    return !task->is_cancelled;
}

int task_of(PyObject *capsule, void *task)
{
    return (*(struct task **)task = PyCapsule_GetPointer(capsule, TASK_CAPSULE)) != NULL;
}

static void free_task(PyObject *capsule)
{
    struct task *task = PyCapsule_GetPointer(capsule, TASK_CAPSULE);
    Py_DECREF(task->warnings);
    PyMem_Free(task);
}

PyObject *native_new_task(PyObject *module, PyObject *warnings)
{
    (void)module;
    struct task *task = PyMem_Calloc(1, sizeof *task);
    PyObject *capsule = task ? PyCapsule_New(task, TASK_CAPSULE, free_task) : PyErr_NoMemory();
    if (capsule)
        task->warnings = Py_NewRef(warnings);
    else
        PyMem_Free(task);
    return capsule;
}

PyObject *native_cancel(PyObject *module, PyObject *capsule)
{
    (void)module;
    struct task *task;
    if (!task_of(capsule, &task))
        return NULL;
    task->is_cancelled = true;
    Py_RETURN_NONE;
}

PyObject *native_progress(PyObject *module, PyObject *capsule)
{
    (void)module;
    struct task *task;
    if (!task_of(capsule, &task))
        return NULL;
    return Py_BuildValue("KKnn", (unsigned long long)task->bytes,
                         (unsigned long long)task->bytes_in_all, (Py_ssize_t)task->files,
                         (Py_ssize_t)task->files_in_all);
}
