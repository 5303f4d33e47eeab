// Each function whose first argument is a task lets go of the interpreter's lock while it works.
// Profiles never change once they are made, so any number of threads may use one.
#include "native.h"

#define PROFILE_CAPSULE "quern.profile"
#define COMPARISON_CAPSULE "quern.comparison"

static void drop(PyObject **object)
{
    Py_XDECREF(*object);
}

/// A list of what options point into.
// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declaration
#define KEPT(name) __attribute__((cleanup(drop))) PyObject *name = PyList_New(0)

static void lock_again(PyThreadState **state)
{
    PyEval_RestoreThread(*state);
}

#define UNLOCKED(call) \
    __extension__({ \
        __attribute__((cleanup(lock_again), unused)) PyThreadState *state_ = PyEval_SaveThread(); \
        (call); \
    })

static int profile_of(PyObject *capsule, void *profile)
{
    return (*(quern_profile **)profile = PyCapsule_GetPointer(capsule, PROFILE_CAPSULE)) != NULL;
}

static int comparison_of(PyObject *capsule, void *comparison)
{
    return (*(quern_comparison **)comparison = PyCapsule_GetPointer(capsule, COMPARISON_CAPSULE)) !=
           NULL;
}

static void free_profile(PyObject *capsule)
{
    quern_profile_free(PyCapsule_GetPointer(capsule, PROFILE_CAPSULE));
}

static void free_comparison(PyObject *capsule)
{
    quern_comparison_free(PyCapsule_GetPointer(capsule, COMPARISON_CAPSULE));
}

/// Takes over both.
static PyObject *wrap_profile(quern_profile *profile, quern_error *error)
{
    PyObject *capsule =
        error ? raise_error(error) : PyCapsule_New(profile, PROFILE_CAPSULE, free_profile);
    if (!capsule)
        quern_profile_free(profile);
    return capsule;
}

/// `contents` is None, or has the bytes of each input.
static PyObject *read_inputs(const char *const *names, size_t count, PyObject *contents,
                             const quern_read_options *options)
{
    quern_profile *profile;
    quern_error *error = quern_profile_new(&profile);
    if (!error && contents == Py_None)
        error = UNLOCKED(quern_profile_read_files(profile, names, count, options));
    for (size_t i = 0; !error && contents != Py_None && i < count; i++) {
        PyObject *content = PyList_GetItem(contents, (Py_ssize_t)i);
        char *bytes;
        Py_ssize_t size;
        if (!content || PyBytes_AsStringAndSize(content, &bytes, &size)) {
            quern_profile_free(profile);
            return NULL;
        }
        error =
            UNLOCKED(quern_profile_read_memory(profile, names[i], bytes, (size_t)size, options));
    }
    return wrap_profile(profile, error);
}

static PyObject *native_read(PyObject *module, PyObject *arguments)
{
    (void)module;
    quern_selection selection = {0};
    quern_read_options options = {
        .on_warning = task_on_warning, .selection = &selection, .on_progress = task_on_progress};
    PyObject *names, *contents, *read_values, *selection_values;
    const char *const *strings;
    KEPT(kept);
    if (!kept ||
        !PyArg_ParseTuple(arguments, "O&OOOO", task_of, &options.context, &names, &contents,
                          &read_values, &selection_values) ||
        !(strings = strings_of(names, kept)) || !fill_read_options(&options, read_values, kept) ||
        !fill_selection(&selection, selection_values, kept))
        return NULL;
    return read_inputs(strings, (size_t)PyList_Size(names), contents, &options);
}

static PyObject *native_select(PyObject *module, PyObject *arguments)
{
    (void)module;
    struct task *task;
    quern_profile *whole, *part;
    quern_selection selection = {0};
    PyObject *values;
    KEPT(kept);
    if (!kept ||
        !PyArg_ParseTuple(arguments, "O&O&O", task_of, &task, profile_of, &whole, &values) ||
        !fill_selection(&selection, values, kept))
        return NULL;
    quern_error *error =
        UNLOCKED(quern_profile_select(whole, &selection, task_on_warning, task, &part));
    return wrap_profile(part, error);
}

static PyObject *native_add(PyObject *module, PyObject *arguments)
{
    (void)module;
    struct task *task;
    quern_profile *terms[2], *sum;
    if (!PyArg_ParseTuple(arguments, "O&O&O&", task_of, &task, profile_of, &terms[0], profile_of,
                          &terms[1]))
        return NULL;
    quern_error *error = quern_profile_new(&sum);
    for (size_t i = 0; !error && i < COUNT_OF(terms); i++)
        error = UNLOCKED(quern_profile_merge(sum, terms[i], QUERN_MERGE_BY_THREAD));
    if (!error)
        quern_profile_take_warnings(sum, task_on_warning, task);
    return wrap_profile(sum, error);
}

static PyObject *native_describe(PyObject *module, PyObject *capsule)
{
    (void)module;
    quern_profile *profile;
    if (!profile_of(capsule, &profile))
        return NULL;
    PyObject *events = PyList_New((Py_ssize_t)quern_event_count(profile));
    for (size_t i = 0; events && i < quern_event_count(profile); i++) {
        PyObject *event = Py_BuildValue(
            "NNLii", text_of(quern_event_name(profile, i)), text_of(quern_event_unit(profile, i)),
            (long long)quern_event_total(profile, i), quern_event_scale(profile, i),
            quern_event_has_inclusive(profile, i));
        if (!event || PyList_SetItem(events, (Py_ssize_t)i, event))
            Py_CLEAR(events);
    }
    return Py_BuildValue("Nni", events, (Py_ssize_t)quern_event_default(profile),
                         quern_profile_bound(profile));
}

static PyObject *native_costs(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *task;
    quern_profile *profile;
    quern_table *table;
    int by;
    if (!PyArg_ParseTuple(arguments, "OO&i", &task, profile_of, &profile, &by))
        return NULL;
    quern_error *error = UNLOCKED(quern_profile_costs(profile, (quern_grouping)by, &table));
    return wrap_table(table, error);
}

static PyObject *native_calls(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *task;
    quern_profile *profile;
    quern_table *table;
    const char *function;
    int direction;
    if (!PyArg_ParseTuple(arguments, "OO&zi", &task, profile_of, &profile, &function, &direction))
        return NULL;
    quern_error *error =
        UNLOCKED(quern_profile_calls(profile, function, (quern_direction)direction, &table));
    return wrap_table(table, error);
}

static PyObject *native_stacks(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *task;
    quern_profile *profile;
    quern_table *table;
    if (!PyArg_ParseTuple(arguments, "OO&", &task, profile_of, &profile))
        return NULL;
    quern_error *error = UNLOCKED(quern_profile_stacks(profile, &table));
    return wrap_table(table, error);
}

static PyObject *native_timeline(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *task;
    quern_profile *profile;
    quern_table *table;
    Py_ssize_t slices;
    int by_thread;
    if (!PyArg_ParseTuple(arguments, "OO&np", &task, profile_of, &profile, &slices, &by_thread))
        return NULL;
    quern_error *error =
        UNLOCKED(quern_profile_timeline(profile, (size_t)slices, by_thread, &table));
    return wrap_table(table, error);
}

/// The arguments of everything that writes: a profile or a comparison, and where it goes.
struct job {
    struct task *task;
    quern_profile *profile;
    quern_comparison *comparison;
    const char *path, *format;
    PyObject *values;
    quern_buffer bytes, *buffer;
};

static bool start_job(struct job *job, PyObject *arguments)
{
    PyObject *subject, *path;
    int to_memory;
    *job = (struct job){0};
    if (!PyArg_ParseTuple(arguments, "O&OOpO|z", task_of, &job->task, &subject, &path, &to_memory,
                          &job->values, &job->format) ||
        PyBytes_AsStringAndSize(path, (char **)&job->path, NULL))
        return false;
    job->buffer = to_memory ? &job->bytes : NULL;
    return PyCapsule_IsValid(subject, COMPARISON_CAPSULE) ? comparison_of(subject, &job->comparison)
                                                          : profile_of(subject, &job->profile);
}

static PyObject *finish_job(struct job *job, quern_error *error)
{
    PyObject *bytes =
        error ? raise_error(error)
              : PyBytes_FromStringAndSize(job->bytes.bytes, (Py_ssize_t)job->bytes.size);
    quern_buffer_free(&job->bytes);
    return bytes;
}

#define OPTIONS_OF(job) \
    { \
        .on_warning = task_on_warning, .on_progress = task_on_progress, .context = (job).task, \
        .buffer = (job).buffer \
    }

static PyObject *native_write(PyObject *module, PyObject *arguments)
{
    (void)module;
    struct job job;
    KEPT(kept);
    if (!kept || !start_job(&job, arguments))
        return NULL;
    quern_write_options options = OPTIONS_OF(job);
    if (!fill_write_options(&options, job.values, kept))
        return NULL;
    return finish_job(&job, UNLOCKED(job.profile ? quern_profile_write(job.profile, job.path,
                                                                       job.format, &options)
                                                 : quern_comparison_write(job.comparison, job.path,
                                                                          job.format, &options)));
}

static PyObject *native_flame_graph(PyObject *module, PyObject *arguments)
{
    (void)module;
    struct job job;
    KEPT(kept);
    if (!kept || !start_job(&job, arguments))
        return NULL;
    quern_flame_graph_options options = OPTIONS_OF(job);
    if (!fill_flame_graph_options(&options, job.values, kept))
        return NULL;
    return finish_job(
        &job, UNLOCKED(job.profile ? quern_profile_draw_flame_graph(job.profile, job.path, &options)
                                   : quern_comparison_draw_flame_graph(job.comparison, job.path,
                                                                       &options)));
}

static PyObject *native_page(PyObject *module, PyObject *arguments)
{
    (void)module;
    struct job job;
    KEPT(kept);
    if (!kept || !start_job(&job, arguments))
        return NULL;
    quern_page_options options = OPTIONS_OF(job);
    if (!fill_page_options(&options, job.values, kept))
        return NULL;
    return finish_job(
        &job,
        UNLOCKED(job.profile ? quern_profile_draw_page(job.profile, job.path, &options)
                             : quern_comparison_draw_page(job.comparison, job.path, &options)));
}

static PyObject *native_call_graph(PyObject *module, PyObject *arguments)
{
    (void)module;
    struct job job;
    KEPT(kept);
    if (!kept || !start_job(&job, arguments))
        return NULL;
    quern_call_graph_options options = {
        .on_progress = task_on_progress, .context = job.task, .buffer = job.buffer};
    if (!job.profile)
        return PyErr_Format(PyExc_TypeError, "only a profile has a call graph");
    if (!fill_call_graph_options(&options, job.values, kept))
        return NULL;
    return finish_job(&job,
                      UNLOCKED(quern_profile_draw_call_graph(job.profile, job.path, &options)));
}

/// They last as long as the list `kept`.
static const quern_profile *const *profiles_of(PyObject *list, PyObject *kept)
{
    Py_ssize_t count = PyList_Size(list);
    quern_profile **profiles = count < 0 ? NULL : pointers_new(count, kept);
    for (Py_ssize_t i = 0; profiles && i < count; i++)
        if (!profile_of(PyList_GetItem(list, i), &profiles[i]))
            return NULL;
    return (const quern_profile *const *)profiles;
}

static PyObject *native_compare(PyObject *module, PyObject *arguments)
{
    (void)module;
    quern_compare_options options = {.on_warning = task_on_warning};
    PyObject *base_list, *new_list, *values;
    const quern_profile *const *base, *const *now;
    quern_comparison *comparison;
    KEPT(kept);
    if (!kept ||
        !PyArg_ParseTuple(arguments, "O&OOO", task_of, &options.context, &base_list, &new_list,
                          &values) ||
        !(base = profiles_of(base_list, kept)) || !(now = profiles_of(new_list, kept)) ||
        !fill_compare_options(&options, values, kept))
        return NULL;
    size_t base_count = (size_t)PyList_Size(base_list), new_count = (size_t)PyList_Size(new_list);
    quern_error *error =
        UNLOCKED(quern_compare(base, base_count, now, new_count, &options, &comparison));
    if (error)
        return raise_error(error);
    PyObject *capsule = PyCapsule_New(comparison, COMPARISON_CAPSULE, free_comparison);
    if (capsule)
        return Py_BuildValue("Ni", capsule, quern_comparison_verdict(comparison));
    quern_comparison_free(comparison);
    return NULL;
}

static PyObject *native_comparison_table(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *task;
    quern_comparison *comparison;
    quern_table *table;
    int of_gates;
    if (!PyArg_ParseTuple(arguments, "OO&p", &task, comparison_of, &comparison, &of_gates))
        return NULL;
    quern_error *error =
        UNLOCKED((of_gates ? quern_comparison_gates : quern_comparison_rows)(comparison, &table));
    return wrap_table(table, error);
}

static PyObject *native_version(PyObject *module, PyObject *unused)
{
    (void)module;
    (void)unused;
    return text_of(quern_version());
}

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void)
{
    static PyMethodDef functions[] = {
        {"version", native_version, METH_NOARGS},
        {"new_task", native_new_task, METH_O},
        {"cancel", native_cancel, METH_O},
        {"progress", native_progress, METH_O},
        {"read", native_read, METH_VARARGS},
        {"select", native_select, METH_VARARGS},
        {"add", native_add, METH_VARARGS},
        {"describe", native_describe, METH_O},
        {"costs", native_costs, METH_VARARGS},
        {"calls", native_calls, METH_VARARGS},
        {"stacks", native_stacks, METH_VARARGS},
        {"timeline", native_timeline, METH_VARARGS},
        {"write", native_write, METH_VARARGS},
        {"flame_graph", native_flame_graph, METH_VARARGS},
        {"page", native_page, METH_VARARGS},
        {"call_graph", native_call_graph, METH_VARARGS},
        {"compare", native_compare, METH_VARARGS},
        {"comparison_table", native_comparison_table, METH_VARARGS},
        {"table_shape", native_table_shape, METH_O},
        {"table_values", native_table_values, METH_VARARGS},
        {"table_stream", native_table_stream, METH_O},
        {NULL},
    };
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "quern._native",
                                     .m_methods = functions};
    return PyModuleDef_Init(&definition);
}
